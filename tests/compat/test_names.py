"""Flags, variables, config keys, routes, metrics, JSON output, and the names in the C, Lua and TypeScript APIs."""

import names
from releases import NODE_MODULES, CompatCase, each_release


class Names(CompatCase):
    def test_every_name_is_still_offered(self):
        offered = names.offered_to_all(self)

        @each_release
        def check(_, release):
            lines = (release.frozen / "names.txt").read_text().splitlines()
            promised = {line for line in lines if NODE_MODULES or not line.startswith("typescript ")}
            self.assert_kept(promised, offered | names.offered_with(self, release))

        check(self)
