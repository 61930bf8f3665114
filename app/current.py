"""What views need from the app that is serving them."""

from flask import current_app

from app.store.database import Database


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found
