#include "tests/match/fixture.hpp"

namespace tumble::test {
namespace {

class Reloading : public Match {
protected:
    Reloading() {
        write_scene("1");
        write_rules("first");
        write_ramp(1);
        scenes.write("sign.png", "abc");
        scenes.write("private.txt", "not for clients");
    }

    void write_scene(const std::string& radius) {
        scenes.write("main.json", R"({"rules": "game.lua", "files": ["sign.png"], "bodies": [
            {"name": "ramp", "shape": {"type": "mesh", "file": "ramp.obj"}},
            {"name": "rock", "visual": "sign.png", "motion": "static", "shape": {"type": "sphere", "radius": )" +
                                      radius + "}}]}");
    }

    void write_rules(const std::string& edition) {
        scenes.write("game.lua",
                     "local edition = require('edition')\n"
                     "function rules.message()\n"
                     "  state.count = (state.count or 0) + 1\n"
                     "  return false, edition .. ' ' .. state.count\n"
                     "end");
        scenes.write("edition.lua", "return '" + edition + "'");
    }

    void write_ramp(int length) {
        scenes.write("ramp.obj", "v 0 0 0\nv 0 0 1\nv " + std::to_string(length) + " 0 0\nf 1 2 3\n");
    }

    static std::string reload(Seat& admin) {
        return admin.await(admin.client.control_world({.action = WorldAction::Reload})).error;
    }

    static double radius_seen(const Seat& seat) { return std::get<Sphere>(seat.body("rock").info.shape).radius; }
    static float ramp_seen(const Seat& seat) { return std::get<Mesh>(seat.body("ramp").info.shape).vertices[2][0]; }

    /// The SHA-256 of "abc", from FIPS 180-2.
    const std::string sign_hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
};

TEST_F(Reloading, AnEditedScriptKeepsTheGameAndAnEditedSceneStartsItAfresh) {
    serve();
    Seat& admin = join(connect(1, {Role::Admin}));
    Seat& player = join(connect(2, {}, Transport::Udp), {.packed = true});
    EXPECT_EQ(say(player, {"count"}), "first 1");
    write_rules("second");
    EXPECT_EQ(reload(admin), "");
    EXPECT_EQ(say(player, {"count"}), "second 2");

    write_ramp(7);
    EXPECT_EQ(reload(admin), "");
    run(1s);
    EXPECT_EQ(ramp_seen(player), 7);
    EXPECT_EQ(say(player, {"count"}), "second 1");

    // A restart must neither lose the new scene nor take it for an edit.
    serve();
    Seat& again = join(connect(1, {Role::Admin}));
    EXPECT_EQ(ramp_seen(again), 7);
    EXPECT_EQ(reload(again), "");
    EXPECT_EQ(say(again, {"count"}), "second 2");
}

TEST_F(Reloading, AFileWithAnErrorLeavesTheWorldAsItWas) {
    serve();
    Seat& admin = join(connect(1, {Role::Admin}));
    EXPECT_EQ(say(admin, {"count"}), "first 1");
    write_scene("oops");
    EXPECT_THAT(reload(admin), HasSubstr("line 3"));
    write_scene("-1");
    EXPECT_THAT(reload(admin), HasSubstr("bodies[1].shape.radius"));
    write_scene("2");
    scenes.write("game.lua", "function (");
    EXPECT_THAT(reload(admin), HasSubstr("game.lua:1"));
    EXPECT_EQ(radius_seen(admin), 1);
    EXPECT_EQ(say(admin, {"count"}), "first 2");
}

TEST_F(Reloading, WatchTakesUpEachSave) {
    settings.watch = true;
    serve();
    Seat& player = join(connect(2, {}));
    run(1s);
    EXPECT_EQ(say(player, {"count"}), "first 1");
    write_rules("second");
    run(1s);
    EXPECT_EQ(say(player, {"count"}), "second 2");
    write_scene("oops");
    run(1s);
    EXPECT_THAT(rig().logged, HasSubstr("world \"main\" stays as it was"));
    EXPECT_EQ(say(player, {"count"}), "second 3");
    write_scene("2.5");
    run(1500ms);
    EXPECT_EQ(radius_seen(player), 2.5);
    write_ramp(12);
    run(1500ms);
    EXPECT_EQ(ramp_seen(player), 12);
}

TEST_F(Reloading, OnlyTheScenesOwnFilesAreServed) {
    serve();
    const Seat& player = join(connect(2, {}));
    EXPECT_EQ(player.body("rock").info.visual, "sign.png");
    EXPECT_THAT(player.client.replica().world().files, testing::ElementsAre(FileInfo{"sign.png", sign_hash, 3}));
    EXPECT_EQ(*ask("GET", "/files/" + sign_hash).file, "abc");
    for (const char* other : {"", "sign.png", "private.txt", "../private.txt", "ba78"})
        EXPECT_EQ(ask("GET", std::string("/files/") + other).status, 404U) << other;

    serve();
    EXPECT_EQ(ask("GET", "/files/" + sign_hash).type, "image/png");
    scenes.write("sign.png", "something else");
    serve();
    EXPECT_EQ(ask("GET", "/files/" + sign_hash).status, 404U);
    EXPECT_THAT(rig().logged, HasSubstr("cannot serve \"sign.png\": it has changed"));
    EXPECT_THAT(server::parse_scene(R"({"files": ["../key"]})").error().message,
                HasSubstr("files[0]: must lie within"));
}

TEST_F(Reloading, AServedFileMayNotBeALinkOutOfTheFolder) {
    const TemporaryFolder outside;
    std::filesystem::create_symlink(outside.write("key", "secret"), scenes.path() / "link.png");
    scenes.write("main.json", R"({"files": ["link.png"]})");
    EXPECT_THAT(server::load_scene(scenes.path() / "main.json").error().message,
                HasSubstr(R"(files[0]: "link.png" is a link that leads out of the scene's folder)"));
}

}  // namespace
}  // namespace tumble::test
