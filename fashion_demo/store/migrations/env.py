"""Alembic's entry point. `Store` hands it a connection that is already in a transaction."""

from alembic import context

from fashion_demo.store.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
