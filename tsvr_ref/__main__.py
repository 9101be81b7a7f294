"""`python -m tsvr_ref` is the `tsvr-ref` command."""

from tsvr_ref.cli import main

raise SystemExit(main())
