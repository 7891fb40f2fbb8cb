from tests.store.stores import new_store, store

__all__ = ["new_store", "store"]
