"""As much of the Hugging Face Hub's HTTP API as publishing, loading and mirroring use."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_right"

_REPO = re.compile(r"/(?:api/)?(?:(model|dataset|space)s/)?([^/]+/[^/]+)(?:/([^/]+)(?:/([^/]+)(?:/(.*))?)?)?")


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)

    @property
    def commit(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}  # by (type, id)
        self.failures = {}  # the status to answer with, for paths that hold a word
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, body = (unquote(urlsplit(self.path).path), self.rfile.read(int(self.headers.get("content-length", 0))))
        if status := next((status for word, status in self.server.failures.items() if word in path), None):
            return self._reply({"error": "failing on purpose"}, status, {"Retry-After": "0"})
        if path == "/api/validate-yaml":
            return self._reply({})
        if self.headers.get("authorization") != f"Bearer {TOKEN}":
            return self._reply({"error": "Invalid credentials in Authorization header"}, 401)
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        kind, id_, verb, _, name = (_REPO.fullmatch(path) or _REPO.fullmatch("/no/repo")).groups()
        if (repo := self.server.repos.get((kind or "model", id_))) is None:
            return self._reply({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        if verb == "resolve":
            return self._download(repo, name)
        self._reply(self._answer(repo, id_, verb, body))

    do_HEAD = do_POST = do_GET

    def _create(self, asked):
        id_, kind = f"{asked['organization']}/{asked['name']}", asked.get("type") or "model"
        status = 409 if (kind, id_) in self.server.repos else 200
        self.server.repos.setdefault((kind, id_), Repo(asked.get("private") or asked.get("visibility") == "private"))
        self._reply({"url": f"{self.server.url}/{'' if kind == 'model' else kind + 's/'}{id_}"}, status)

    def _download(self, repo, name):
        headers = {"X-Repo-Commit": repo.commit}
        if name not in repo.files:
            return self._reply({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        self._reply(repo.files[name], 200, headers | {"ETag": hashlib.sha1(repo.files[name]).hexdigest()})

    def _answer(self, repo, id_, verb, body):
        if verb == "tree":
            return [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in repo.files.items()]
        if verb == "preupload":
            return {"files": [f | {"uploadMode": "regular", "shouldIgnore": False} for f in json.loads(body)["files"]]}
        if verb in ("variables", "secrets"):
            repo.settings[json.loads(body)["key"]] = json.loads(body)["value"]
            return {}
        for change in map(json.loads, body.splitlines() if verb == "commit" else []):
            if change["key"] == "file":
                repo.files[change["value"]["path"]] = base64.b64decode(change["value"]["content"])
            elif change["key"] == "deletedFile":
                del repo.files[change["value"]["path"]]
        commit = {"commitOid": repo.commit, "commitUrl": f"{self.server.url}/{id_}/commit/{repo.commit}"}
        return {"id": id_, "private": repo.private, "sha": repo.commit} | commit

    def _reply(self, content, status=200, headers=()):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    def log_message(self, *_):
        pass
