"""The modules and names of Python 2's standard library that Python 3 lacks."""

#: Python 2 modules, and their names in `six.moves`.
RENAMED_MODULES = {
    "BaseHTTPServer": "BaseHTTPServer",
    "ConfigParser": "configparser",
    "HTMLParser": "html_parser",
    "Queue": "queue",
    "SimpleHTTPServer": "SimpleHTTPServer",
    "SocketServer": "socketserver",
    "Tkinter": "tkinter",
    "__builtin__": "builtins",
    "cPickle": "cPickle",
    "cookielib": "http_cookiejar",
    "copy_reg": "copyreg",
    "htmlentitydefs": "html_entities",
    "httplib": "http_client",
    "thread": "_thread",
    "xmlrpclib": "xmlrpc_client",
}
REMOVED_MODULES = frozenset({"StringIO", "cStringIO", "commands", "sets", "urllib2", "urlparse"})
_REMOVED_NAMES = {
    "itertools": "ifilter ifilterfalse imap izip izip_longest",
    "operator": "div idiv",
    "os": "getcwdu",
    "string": """atof atoi count find join letters lower lowercase lstrip maketrans replace rfind rstrip split strip
        translate upper uppercase zfill""",
    "sys": "maxint setdefaultencoding",
    "types": """BooleanType ClassType DictType DictionaryType FloatType IntType ListType LongType StringType StringTypes
        TupleType TypeType UnicodeType""",
    "urllib": "quote quote_plus unquote urlencode urlopen urlretrieve",
}


def is_python2_name(path: str) -> bool:
    """Return whether a dotted name is one of these modules or names, or lies in one of these modules."""
    module, _, name = path.partition(".")
    return module in RENAMED_MODULES or module in REMOVED_MODULES or name in _REMOVED_NAMES.get(module, "").split()
