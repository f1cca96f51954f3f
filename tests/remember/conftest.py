from tests.remember.sample_household import household

__all__ = ["household"]
