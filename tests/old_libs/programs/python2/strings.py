# coding: utf-8
import csv
import json
import struct
import sys

answers = {}
with open("words.txt", "w", 0) as out:
    out.write(u"é b\n".encode("utf-8"))
    out.write(u"ü\n".encode("latin-1"))
with open("table.csv", "wb") as out:
    csv.writer(out).writerows([["x", "y"], [1, 2]])
with open("list.json", "wb") as out:
    json.dump([1], out)
with open("numbers.bin", "w") as out:
    out.write(struct.pack("4B", 255, 0, 13, 10))
answers["binary"] = struct.unpack("4B", open("numbers.bin").read())

line = open("words.txt", "rb").readline()
answers["parsed"] = [line.split(" "), {"b": 7}.get(line.split()[1]), line.endswith("\n"), line[3:4] == "b", "b" in line]
answers["built"] = ["<" + line + line, line + line + ">", "%s%d" % (line, 1), "{}".format(line), "".join([line])]
answers["converted"] = [str(line), unicode("é", "utf-8"), open("words.txt", "rU").readlines()[1].decode("latin-1")]
answers["files"] = [list(csv.reader(open("table.csv", "rb"))), list(csv.DictReader(open("table.csv", "rb"))),
                    json.load(open("list.json"))]


class Log:
    def write(self, text):
        sys.__stdout__.write(text)


sys.stdout = Log()
print json.dumps(answers, sort_keys=True).encode("ascii")
