"""`taraza gate`: fail a build whose search is worse than a release's baseline. Only `local` needs Django."""
