"""A loopback stand-in for the W&B service: enough for sweeps, agents, runs and artifacts."""

import gzip
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml

ENTITY, PROJECT, SWEEP = "lab", "deixis", "sweep1"
PROJECT_NODE = {"id": "p", "name": PROJECT, "entity": {"id": "e", "name": ENTITY}}


class WandbService(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.sweep_config, self.waiting = "", []
        self.runs, self.artifacts, self.uploads, self.unknown = {}, [], {}, []

    def environment(self, home):
        folders = ("DIR", "CONFIG_DIR", "CACHE_DIR", "DATA_DIR")
        return {
            "WANDB_BASE_URL": self.url,
            "WANDB_API_KEY": "0" * 40,
            "WANDB_MODE": "online",
            "WANDB_ERROR_REPORTING": "false",
            "WANDB_ENTITY": ENTITY,
            "WANDB_PROJECT": PROJECT,
            **{f"WANDB_{name}": str(home) for name in folders},
        }

    def run(self, name):
        blank = {"config": {}, "summary": {}, "history": [], "state": "running"}
        return self.runs.setdefault(name, blank)

    def answer(self, query, variables):
        for word, method in [
            ("upsertSweep", self.upsert_sweep),
            ("createAgent", lambda _: {"createAgent": {"agent": {"id": "agent"}}}),
            ("agentHeartbeat", self.heartbeat),
            ("upsertBucket", self.upsert_run),
            ("createRunFiles", self.create_run_files),
            ("createArtifactManifest", self.create_manifest),
            ("createArtifactFiles", self.create_artifact_files),
            ("createArtifact", self.create_artifact),
            (
                "commitArtifact",
                lambda _: {"commitArtifact": {"artifact": {"id": "a", "digest": "d"}}},
            ),
        ]:
            if re.search(rf"\b{word}\s*\(", query):
                return method(variables)
        if query.lstrip().startswith("mutation"):
            self.unknown.append(query)
        return self.everything(variables)

    def upsert_sweep(self, variables):
        self.sweep_config = variables.get("input", variables)["config"]
        parameters = yaml.safe_load(self.sweep_config)["parameters"]
        for point in itertools.product(*(spec["values"] for spec in parameters.values())):
            self.waiting.append(
                {name: {"value": v} for name, v in zip(parameters, point, strict=True)}
            )
        sweep = {"name": SWEEP, "project": PROJECT_NODE}
        return {"upsertSweep": {"sweep": sweep, "configValidationWarnings": []}}

    def heartbeat(self, variables):
        commands = [] if json.loads(variables["runState"]) else [{"type": "exit"}]
        if commands and self.waiting:
            name, program = (
                f"trial{len(self.waiting)}",
                yaml.safe_load(self.sweep_config)["program"],
            )
            commands = [
                {"type": "run", "run_id": name, "program": program, "args": self.waiting.pop(0)}
            ]
        return {"agentHeartbeat": {"agent": {"id": "agent"}, "commands": json.dumps(commands)}}

    def upsert_run(self, variables):
        name = variables.get("name") or variables["id"]
        self.run(name)["config"] |= json.loads(variables.get("config") or "{}")
        bucket = {"id": name, "name": name, "displayName": name, "project": PROJECT_NODE}
        return {
            "upsertBucket": {
                "bucket": bucket,
                "inserted": True,
                "serverSettings": {"serverMessages": []},
            }
        }

    def create_run_files(self, variables):
        files = [
            {"name": name, "uploadUrl": f"{self.url}/up/{name}"} for name in variables["files"]
        ]
        return {"createRunFiles": {"runID": variables["run"], "uploadHeaders": [], "files": files}}

    def create_artifact(self, variables):
        self.artifacts.append(variables.get("input", variables))
        artifact = {"id": f"a{len(self.artifacts)}", "state": "PENDING", "artifactSequence": {}}
        return {"createArtifact": {"artifact": artifact}}

    def create_manifest(self, variables):
        file = {"id": "f", "uploadUrl": f"{self.url}/up/manifest", "uploadHeaders": []}
        return {"createArtifactManifest": {"artifactManifest": {"id": "m", "file": file}}}

    def create_artifact_files(self, variables):
        nodes = [
            {
                "uploadUrl": f"{self.url}/up/{file['artifactID']}/{file['name']}",
                "uploadHeaders": [],
                "artifact": {"id": file["artifactID"]},
            }
            for file in variables["input"]["artifactFiles"]
        ]
        return {"createArtifactFiles": {"files": {"edges": [{"node": node} for node in nodes]}}}

    def everything(self, variables):
        """One answer to every query: the client takes the fields that it asked for."""
        nodes = {name: self.node(name, run) for name, run in self.runs.items()}
        edges = [{"node": node, "cursor": name} for name, node in nodes.items()]
        runs = {
            "edges": edges,
            "totalCount": len(edges),
            "pageInfo": {"endCursor": None, "hasNextPage": False},
        }
        sweep = {
            "__typename": "Sweep",
            **dict.fromkeys(["id", "name", "displayName"], SWEEP),
            **dict.fromkeys(["createdAt", "updatedAt"], "2027-01-01T00:00:00"),
            **dict.fromkeys(["description", "bestLoss", "runCountExpected"]),
            **{"state": "FINISHED", "method": "grid", "config": self.sweep_config},
            **{"runCount": len(edges), "runs": runs},
        }
        run = nodes.get(variables.get("name") or variables.get("runId"))
        project = PROJECT_NODE | {"sweep": sweep, "runs": runs, "runCount": len(edges), "run": run}
        viewer = {"id": "u", "entity": ENTITY, "username": ENTITY, "name": ENTITY, "email": None}
        viewer |= {
            "flags": "{}",
            "admin": False,
            "deletedAt": None,
            "teams": {"edges": []},
            "apiKeys": {"edges": []},
        }
        return {
            "viewer": viewer,
            "project": project | {"readOnly": False, "artifact": None},
            "serverInfo": {"features": []},
        }

    def node(self, name, run):
        texts = {"config": json.dumps(run["config"]), "summaryMetrics": json.dumps(run["summary"])}
        return {
            "id": name,
            "name": name,
            "state": run["state"],
            "sweepName": SWEEP,
            "projectId": "1",
            "stopped": False,
            **texts,
        }

    def stream(self, name, content):
        run, files = self.run(name), content.get("files", {})
        run["history"] += map(json.loads, files.get("wandb-history.jsonl", {}).get("content", []))
        for line in files.get("wandb-summary.json", {}).get("content", []):
            run["summary"] = json.loads(line)
        if content.get("complete"):
            run["state"] = "failed" if content.get("exitcode") else "finished"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, answer = self.body(), {}
        with self.server.lock:
            if self.path.endswith("/graphql"):
                request = json.loads(body)
                answer = {
                    "data": self.server.answer(request["query"], request.get("variables") or {})
                }
            elif self.path.endswith("/file_stream"):
                self.server.stream(self.path.split("/")[-2], json.loads(body))
        self.reply(answer)

    def do_PUT(self):
        self.server.uploads[self.path] = self.body()
        self.reply({})

    def body(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def reply(self, answer):
        content = json.dumps(answer).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
