"""Another project builds the last commit through FetchContent. It takes minutes, so ./dev install-test runs it."""

from consuming import CHECKOUT, UNSAFE_MATH_FLAGS, Consuming, must

FETCHED = f"-DGIT_URL={CHECKOUT.as_uri()}", "-DGIT_COMMIT=" + must("git", "-C", CHECKOUT, "rev-parse", "HEAD").strip()


class Fetched(Consuming):
    def test_the_engine_alone_is_exact_whatever_the_flags(self):
        self.build("physics", *FETCHED, UNSAFE_MATH_FLAGS, machine="physics")
        self.assert_the_engine_is_exact()

    def test_the_client_alone_and_then_a_server_with_bots(self):
        # Unoptimised, the engine is too slow for a game in real time.
        flags = *FETCHED, "-DCMAKE_BUILD_TYPE=Release"
        self.build("client", *flags, machine="client")
        # The same folder, so that the client is not compiled again.
        (self.built / "CMakeCache.txt").unlink()
        self.build("client;server", *flags)
        self.assertEqual(list(self.built.glob("**/bin/tumble*")), [], "it built what nothing asked for")

        must("cmake", "--build", self.built, "--target", "tumble", "tumble-bots")
        programs = self.built / "_deps/tumble-build/bin"
        self.assert_bots_play(programs / "tumble-bots", self.serve_with(self.built / "server"), "watch")
        server = self.serve_with(programs / "tumble", "serve")
        self.assert_bots_play(programs / "tumble-bots", server, "spawn")
        self.assert_the_client_plays(server)
        # A clone has no npm packages, so this server has no viewer.
        self.assert_rally_is_played(programs)
