"""Flags, variables, config keys, routes, metrics, JSON output, and the names of the C and Lua APIs."""

import names
from releases import CompatCase, each_release


class Names(CompatCase):
    @each_release
    def test_every_name_is_still_offered(self, release):
        promised = set((release.frozen / "names.txt").read_text().splitlines())
        self.assert_kept(promised, names.offered(self, release))
