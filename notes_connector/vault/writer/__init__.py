"""The one writer that touches the vault."""
