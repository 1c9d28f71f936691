"""As much of the Hugging Face Hub's HTTP API as publishing, loading and mirroring use, with the Hub's limits."""

import base64
import hashlib
import json
import re
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

TOKEN = "hf_right"
MOST_FILES_A_COMMIT = 100

_REPO = re.compile(r"/(?:api/)?(?:(model|dataset|space)s/)?([^/]+/[^/]+)(?:/([^/]+)(?:/([^/]+)(?:/(.*))?)?)?")


class Repo:
    def __init__(self, private, files=()):
        self.private = private
        self.variables, self.secrets = {}, {}
        self.history = {}  # each commit's files
        self.charged = 0  # bytes, against the quota. Squashing frees none for 36 hours, which is longer than any test.
        self.add_commit(dict(files))

    @property
    def files(self):
        return self.history[self.commit]

    def add_commit(self, files):
        self.commit = secrets.token_hex(20)
        self.history[self.commit] = files

    def squash(self):
        files, self.history = self.files, {}
        self.add_commit(files)


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}  # by (type, id)
        self.failures = {}  # the status to answer with, for paths that hold a word
        self.paid_plan = True
        self.before_commit = []  # one is called before each commit, and may return a status to fail with
        self.lose_answer = False  # of the next commit
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        path, body = (unquote(urlsplit(self.path).path), self.rfile.read(int(self.headers.get("content-length", 0))))
        if status := next((status for word, status in hub.failures.items() if word in path), None):
            return self._reply({"error": "failing on purpose"}, status, {"Retry-After": "0"})
        if path == "/api/validate-yaml":
            return self._reply({})
        if self.headers.get("authorization") != f"Bearer {TOKEN}":
            return self._reply({"error": "Invalid credentials in Authorization header"}, 401)
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        kind, id_, verb, revision, name = (_REPO.fullmatch(path) or _REPO.fullmatch("/no/repo")).groups()
        if (repo := hub.repos.get((kind or "model", id_))) is None:
            return self._reply({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        if verb == "commit" and hub.before_commit and (status := hub.before_commit.pop(0)()):
            return self._reply({"error": "failing on purpose"}, status)
        with hub.lock:
            if (commit := repo.commit if revision in (None, "main") else revision) not in repo.history:
                return self._reply({"error": "Invalid rev id"}, 404, {"X-Error-Code": "RevisionNotFound"})
            if verb == "resolve":
                return self._download(repo, commit, name)
            if verb == "commit":
                return self._commit(repo, id_, list(map(json.loads, body.splitlines())))
            self._reply(self._answer(repo, id_, verb, commit, body and json.loads(body)))

    do_HEAD = do_POST = do_PUT = do_GET

    def _create(self, asked):
        id_, kind = f"{asked['organization']}/{asked['name']}", asked.get("type") or "model"
        if kind == "space" and not self.server.paid_plan:
            return self._reply({"error": "Payment required"}, 402)
        status = 409 if (kind, id_) in self.server.repos else 200  # and its visibility stays as it is
        self.server.repos.setdefault((kind, id_), Repo(asked.get("visibility") == "private"))
        self._reply({"url": f"{self.server.url}/{'' if kind == 'model' else kind + 's/'}{id_}"}, status)

    def _download(self, repo, commit, name):
        headers, files = {"X-Repo-Commit": commit}, repo.history[commit]
        if name not in files:
            return self._reply({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        self._reply(files[name], 200, headers | {"ETag": hashlib.sha1(files[name]).hexdigest()})

    def _commit(self, repo, id_, lines):
        (header, *changes), files = lines, dict(repo.files)
        if header["value"].get("parentCommit", repo.commit) != repo.commit:
            return self._reply({"error": "A commit has happened since. Please refresh and try again."}, 412)
        if len(changes) > MOST_FILES_A_COMMIT:
            return self._reply({"error": "Too many files in one commit"}, 413)
        for change in changes:
            path = change["value"]["path"]
            if change["key"] == "file":
                files[path] = base64.b64decode(change["value"]["content"])
                repo.charged += len(files[path])
            elif files.pop(path, None) is None:
                return self._reply({"error": "No such file"}, 404, {"X-Error-Code": "EntryNotFound"})
        repo.add_commit(files)
        if self.server.lose_answer:
            self.server.lose_answer = False
            return self._reply({"error": "Gateway time-out"}, 504)
        self._reply({"commitOid": repo.commit, "commitUrl": f"{self.server.url}/{id_}/commit/{repo.commit}"})

    def _answer(self, repo, id_, verb, commit, asked):
        match verb:
            case "tree":
                return [
                    {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for name, data in repo.history[commit].items()
                ]
            case "preupload":
                return {"files": [file | {"uploadMode": "regular", "shouldIgnore": False} for file in asked["files"]]}
            case "variables" | "secrets":
                getattr(repo, verb).update({asked["key"]: asked["value"]} if asked else {})
                return {
                    key: {"value": value} if verb == "variables" else {} for key, value in getattr(repo, verb).items()
                }
            case "settings":
                repo.private = asked["visibility"] == "private"
            case "super-squash":
                repo.squash()
        return {"id": id_, "private": repo.private, "sha": repo.commit}

    def _reply(self, content, status=200, headers=()):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    """A stand-in, which this process's Hub client talks to."""
    with Hub() as running:
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "ENDPOINT", running.url)
        template = running.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield running
        running.shutdown()
