import errno
import fcntl
import os
import stat

import pytest

from notes_connector.core.files import locked_folder


def is_locked(path, flock=fcntl.flock):
    descriptor = os.open(path, os.O_RDONLY)
    try:
        flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def test_a_folder_is_made_private_and_locked_until_the_block_ends_or_fails(tmp_path):
    folder = tmp_path / "a" / "b"
    with pytest.raises(KeyError), locked_folder(folder):
        assert is_locked(folder)
        raise KeyError
    assert not is_locked(folder)
    assert (folder.stat().st_mode & 0o077, list(folder.iterdir())) == (0, [])


def test_a_file_is_locked_where_a_folder_cannot_be(tmp_path, monkeypatch):
    flock = fcntl.flock

    def as_on_nfs(descriptor, operation):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        flock(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    with locked_folder(tmp_path):
        assert is_locked(tmp_path / ".lock")
    assert not is_locked(tmp_path / ".lock")
