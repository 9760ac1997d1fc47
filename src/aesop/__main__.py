from aesop.cli import main

raise SystemExit(main())
