"""The modules and names that only Python 2 code expects, in the form of `environment.table`."""

from tf1compat.environment.table import moved

#: What Python 2 code finds besides, as `REMOVED` and `CHANGED`.
PYTHON2_REMOVED = {
    "sys.maxint": "sys:maxsize",
    "sys.setdefaultencoding": ".python2.library:setdefaultencoding",
    "os.getcwdu": "os:getcwd",
    **moved("string", "string", "letters=ascii_letters lowercase=ascii_lowercase uppercase=ascii_uppercase"),
    **moved("string", "builtins", "atof=float atoi=int"),
    **{f"string.{it}": f"builtins:str.{it}" for it in ("lower", "maketrans", "replace", "split", "strip", "upper")},
    "string.join": ".python2.library:join",
    **moved("itertools", "builtins", "ifilter=filter imap=map izip=zip"),
    **moved("itertools", "itertools", "ifilterfalse=filterfalse izip_longest=zip_longest"),
    **moved("operator", ".python2.division", "div=divide"),
    **moved("types", "builtins", "BooleanType=bool DictType=dict FloatType=float IntType=int ListType=list"),
    **moved("types", "builtins", "LongType=int StringType=str TupleType=tuple UnicodeType=str"),
    **moved("urllib", "urllib.request", "urlopen urlretrieve"),
    **moved("urllib", "urllib.parse", "quote quote_plus unquote urlencode"),
    **moved("urllib2", "urllib.request", "Request build_opener install_opener urlopen"),
    **moved("urllib2", "urllib.error", "HTTPError URLError"),
    **moved("urlparse", "urllib.parse", "parse_qs urljoin urlparse urlsplit"),
    **moved("commands", "subprocess", "getoutput getstatusoutput"),
    **moved("StringIO", ".python2.library", "StringIO"),
    **moved("cStringIO", ".python2.library", "StringIO"),
    **moved("sets", "builtins", "Set=set ImmutableSet=frozenset"),
}
PYTHON2_CHANGED = {
    **moved("pickle", ".python2.library", "dump load loads"),
    **moved("csv", ".python2.files", "DictReader reader=csv_reader"),
    **moved("os", ".python2.files", "fdopen=open_"),
}

#: Python 2 modules, and their names in `six.moves`.
PYTHON2_RENAMED = {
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
