"""Print, as JSON, the members that Python's zipfile finds different in two wheels."""

import hashlib
import json
import sys
import zipfile


def members(path):
    with zipfile.ZipFile(path) as wheel:
        files = [info for info in wheel.infolist() if not info.is_dir()]
        return {info.filename: (digest(wheel, info), bool(info.external_attr >> 16 & 0o111)) for info in files}


def digest(wheel, info):
    try:
        return hashlib.sha256(wheel.read(info)).hexdigest()
    except zipfile.BadZipFile:
        return None


def differing(ours, theirs):
    return {name: facts[0] for name, facts in ours.items() if theirs.get(name) != facts}


old, new = map(members, sys.argv[1:])
json.dump({"old": differing(old, new), "new": differing(new, old)}, sys.stdout)
