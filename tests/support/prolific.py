"""A local stand-in for Prolific. As the real one does, it pays a batch again each time."""

import logging
import secrets
import threading
import time
from decimal import Decimal
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, request
from jwt.algorithms import RSAAlgorithm
from werkzeug.serving import make_server

TOKEN = "fake-token"


def new_id():
    return secrets.token_hex(12)


class FakeProlific:
    def __init__(self):
        self.study_id = new_id()
        self.submissions = {}
        self.batches = {}
        # Every bonus that was paid, as (submission ID, cents). They show only after `settle`.
        self.payments = []
        self.approved = []
        # Called after a batch is paid and before the answer, and after a submission is read.
        self.after_paying = self.after_reading = lambda *_: None
        self.key = rsa.generate_private_key(65537, 2048)

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server("127.0.0.1", 0, self._app(), threaded=True)
        threading.Thread(target=self._server.serve_forever).start()
        self.root = f"http://127.0.0.1:{self._server.port}/api/v1"
        self.env = {"HEXLAB_PROLIFIC_API": self.root, "HEXLAB_PROLIFIC_TOKEN": TOKEN}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def start(self, participant=None, study_id=None, status="ACTIVE"):
        submission = {
            "id": new_id(),
            "participant": participant or new_id(),
            "study_id": study_id or self.study_id,
            "status": status,
            "bonus_payments": [],
        }
        self.submissions[submission["id"]] = submission
        return submission

    def settle(self):
        for submission in self.submissions.values():
            submission["bonus_payments"] = self.paid(submission)

    def paid(self, submission):
        return [cents for paid_id, cents in self.payments if paid_id == submission["id"]]

    def signed(self, submission, key=None, lifetime_s=120):
        claims = {
            "iss": "https://www.prolific.com",
            "sub": submission["id"],
            "exp": time.time() + lifetime_s,
            "prolific": parameters(submission),
        }
        signer = jwt.PyJWK(RSAAlgorithm.to_jwk(key or self.key, as_dict=True))
        return jwt.encode(claims, signer, headers={"kid": "one"})

    def _app(self):
        app = Flask(__name__)

        @app.before_request
        def authorise():
            if "/api/" in request.path and request.headers["Authorization"] != f"Token {TOKEN}":
                abort(401)

        @app.get("/.well-known/study/jwks.json")
        def keys():
            key = RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
            return {"keys": [{**key, "kid": "one", "use": "sig"}]}

        @app.get("/api/v1/submissions/<name>/")
        def submission(name):
            shown = dict(self.submissions.get(name) or abort(404))
            self.after_reading(self.submissions[name])
            return shown

        @app.get("/api/v1/submissions/")
        def listing():
            found = [s for s in self.submissions.values() if s["study_id"] == request.args["study"]]
            page, size = int(request.args["page"]), int(request.args.get("page_size", 20))
            results = found[(page - 1) * size : page * size]
            if page > 1 and not results:
                abort(404)
            more = "next" if len(results) == size else None
            return {"results": results, "_links": {"next": {"href": more}}}

        @app.post("/api/v1/submissions/<name>/transition/")
        def approve(name):
            submission = self.submissions[name]
            if submission["status"] not in ("AWAITING REVIEW", "APPROVED"):
                abort(400)
            if submission["status"] != "APPROVED":
                self.approved.append(name)
            submission["status"] = "APPROVED"
            return submission

        @app.post("/api/v1/submissions/bonus-payments/")
        def prepare():
            lines = [line.split(",") for line in request.json["csv_bonuses"].split("\n")]
            assert len(lines) <= 200
            assert {self.submissions[n]["study_id"] for n, _ in lines} == {request.json["study_id"]}
            batch = [(name, int(Decimal(amount) * 100)) for name, amount in lines]
            self.batches[batch_id := new_id()] = batch
            cents = sum(cents for _, cents in batch)
            fees = cents / 3
            return {"id": batch_id, "amount": cents, "fees": fees, "total_amount": cents + fees}

        @app.post("/api/v1/bulk-bonus-payments/<name>/pay/")
        def pay(name):
            self.payments += self.batches[name]
            self.after_paying()
            return "Accepted", 202

        return app


def parameters(submission):
    return {
        "PROLIFIC_PID": submission["participant"],
        "STUDY_ID": submission["study_id"],
        "SESSION_ID": submission["id"],
    }


def query(submission, **more):
    return urlencode({**parameters(submission), **more})
