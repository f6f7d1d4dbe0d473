#pragma once

#include <gmock/gmock.h>
#include <tumble.h>

#include "tests/e2e/process.hpp"

namespace tumble::test {

template <class Record>
Record sized() {
    return {.size = sizeof(Record)};
}

/// A server, and a client of it through the C API.
class CApiFixture : public testing::Test {
protected:
    /// A notice with copies of its strings, which would not outlast the next poll.
    struct SavedNotice : TumbleNotice {
        std::string saved_name, saved_text, saved_json;
    };

    /// The scene may name `lua` as "game.lua".
    CApiFixture(std::string_view scene, std::string_view lua)
        : script(folder.write("game.lua", lua)), server({"--scene", folder.write("game.json", scene)}) {}

    void join(TumbleOptions options, TumbleJoin terms) {
        options.size = sizeof options;
        options.timeout = 120;
        terms.size = sizeof terms;
        ASSERT_EQ(tumble_connect(server.address().c_str(), &options, &client), TUMBLE_OK) << tumble_last_error();
        ASSERT_EQ(tumble_join(client, nullptr, &terms, nullptr), TUMBLE_OK);
        ASSERT_EQ(take(TUMBLE_NOTICE_JOINED).saved_name, "main");
    }

    void TearDown() override { tumble_destroy(client); }

    template <class Condition>
    void poll_until(const Condition& condition) {
        for (const auto end = std::chrono::steady_clock::now() + patience; !condition();) {
            std::uint32_t count = 0;
            if (tumble_poll(client, 0.005, &count) != TUMBLE_OK) throw std::runtime_error(tumble_last_error());
            if (std::chrono::steady_clock::now() > end) throw std::runtime_error("it never came true");
            for (std::uint32_t i = 0; i < count; ++i) {
                auto notice = sized<TumbleNotice>();
                EXPECT_EQ(tumble_get_notice(client, i, &notice), TUMBLE_OK);
                notices.push_back({notice, notice.name, notice.text, notice.json});
            }
        }
    }

    /// The oldest notice of that kind that has not been taken.
    SavedNotice take(std::int32_t kind) {
        const auto find = [&] { return std::ranges::find(notices, kind, &SavedNotice::kind); };
        poll_until([&] { return find() != notices.end(); });
        SavedNotice found = *find();
        notices.erase(find());
        return found;
    }

    /// Waits for the result of a call that was given `&request`.
    SavedNotice result_of(TumbleStatus status) {
        if (status != TUMBLE_OK) throw std::runtime_error(tumble_last_error());
        SavedNotice result = take(TUMBLE_NOTICE_RESULT);
        EXPECT_EQ(result.request, request);
        return result;
    }

    TumbleBody body(const char* name) const {
        auto found = sized<TumbleBody>();
        EXPECT_EQ(tumble_find_body(client, name, &found), TUMBLE_OK) << tumble_last_error();
        return found;
    }

    [[nodiscard]] TumbleSession session() const {
        auto now = sized<TumbleSession>();
        EXPECT_EQ(tumble_get_session(client, &now), TUMBLE_OK);
        return now;
    }

    static void expect_error(TumbleStatus status, TumbleStatus wanted, const std::string& words) {
        EXPECT_EQ(status, wanted) << words;
        EXPECT_THAT(tumble_last_error(), testing::HasSubstr(words));
    }

    TemporaryFolder folder;
    std::string script;
    ServerProcess server;
    TumbleClient* client = nullptr;
    TumbleRequest request = 0;
    std::vector<SavedNotice> notices;
};

}  // namespace tumble::test
