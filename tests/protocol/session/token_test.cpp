#include <gmock/gmock.h>

#include "protocol/admission/tokens.hpp"
#include "protocol/channel/resumable_stream.hpp"
#include "protocol/netcode/token_history.hpp"
#include "tests/protocol/session/recorder.hpp"

namespace tumble::test {
namespace {

const netcode::Address token_server{netcode::Address::Family::V4, {192, 0, 2, 1}, 0x1E61};

TEST(Tokens, TheWholeTokenIsLaidOutAsTheStandardSays) {
    const netcode::Address second{netcode::Address::Family::V6, {0x20, 0x01, 0x0D, 0xB8}, 1};
    const auto token =
        mint_token({.servers = {token_server, second}, .lifetime = 5s, .timeout = 7s}, {1}, 0x100).value();
    const Blob bytes = token.write();
    const auto part = [&](std::size_t offset, std::size_t size) { return blob(Bytes(bytes).subspan(offset, size)); };
    ASSERT_EQ(bytes.size(), 2048U);
    EXPECT_EQ(std::string(bytes.begin(), bytes.begin() + 21), std::string("NETCODE 1.02\00010ELBMUT", 21));
    EXPECT_EQ(part(21, 16), (Blob{0, 1, 0, 0, 0, 0, 0, 0, 5, 1, 0, 0, 0, 0, 0, 0}));
    EXPECT_EQ(part(37, 24), blob(token.sealed.nonce));
    EXPECT_EQ(part(61, 1024), blob(token.sealed.data));
    EXPECT_EQ(part(1085, 20), (Blob{7, 0, 0, 0, 2, 0, 0, 0, 1, 192, 0, 2, 1, 0x61, 0x1E, 2, 0x01, 0x20, 0xB8, 0x0D}));
    EXPECT_EQ(part(1119, 32), blob(token.terms.client_to_server));
    EXPECT_EQ(part(1151, 32), blob(token.terms.server_to_client));
    EXPECT_EQ(part(1183, 865), Blob(865));

    EXPECT_EQ(parse_token(" " + to_base64(token) + "\r\n").value().write(), bytes);
    EXPECT_FALSE(parse_token(to_base64(token).substr(4)));
    for (const std::size_t offset : {0, 13, 28, 1089, 1093}) {
        Blob damaged = bytes;
        damaged[offset] = 99;
        EXPECT_FALSE(netcode::ConnectToken::read(damaged)) << offset;
    }
}

TEST(Tokens, AGrantHasAFixedLayoutAndAnythingElseIsAPlainPlayer) {
    const netcode::UserData data{'T', 'M', 'B', 'G', 1, 2, 2, 'A', 'l', 1, 3, 'p', 'i', 't'};
    const Grant grant{Role::Admin, "Al", {"pit"}};
    EXPECT_EQ(write_grant(grant).value(), data);
    EXPECT_EQ(read_grant(data).value(), grant);
    EXPECT_TRUE(grant.allows("pit") && !grant.allows("main") && Grant{}.allows("main"));
    for (const std::size_t offset : {0, 5, 6, 9, 10}) {
        netcode::UserData other = data;
        other[offset] = 255;
        EXPECT_EQ(read_grant(other).value(), Grant{}) << offset;
    }
    EXPECT_TRUE(write_grant({.name = std::string(248, 'x')}));
    EXPECT_THAT(write_grant({.name = std::string(249, 'x')}).error().message, testing::HasSubstr("room for 248"));
    EXPECT_FALSE(write_grant({.name = "a\nb"}));
}

TEST(Tokens, AGrantOfANewerVersionIsRefused) {
    EXPECT_EQ(read_grant({'T', 'M', 'B', 'G', 2}).error().message,
              "its user data has version 2, and this server reads up to 1");
}

TEST(Tokens, AKeyFileHoldsOneOrTwoKeys) {
    const auto key = netcode::random<netcode::Key>();
    const std::string line = to_base64(key) + "\r\n";
    EXPECT_EQ(parse_keys("# new\n" + line + "\nff" + std::string(62, '0')).value(),
              (std::vector{key, netcode::Key{255}}));
    EXPECT_THAT(parse_keys(line + line + line).error().message, testing::HasSubstr("line 3: at most two"));
    EXPECT_THAT(parse_keys(line.substr(4)).error().message, testing::HasSubstr("line 1: not a key"));
    EXPECT_THAT(parse_keys(std::string(64, '0')).error().message, testing::HasSubstr("public"));
    EXPECT_THAT(parse_keys("").error().message, testing::HasSubstr("no key"));
}

TEST(Tokens, AKeyFileMayStateItsVersion) {
    const auto key = netcode::random<netcode::Key>();
    EXPECT_EQ(parse_keys("# rotated\r\nversion 1\r\n" + to_base64(key)).value(), std::vector{key});
    EXPECT_EQ(parse_keys("version 2\nsomething new").error().message,
              "has format version 2, and this program reads up to 1");
    EXPECT_THAT(parse_keys("version 1\n").error().message, testing::HasSubstr("no key"));
    for (const std::string line : {"version", "version 0", "version 1.5", "version 1 2"}) {
        EXPECT_THAT(parse_keys(line + "\n" + to_base64(key)).error().message, testing::HasSubstr("line 1: not a key"));
    }
}

TEST(Tokens, AnOverfullHistoryNeverTakesOneTwice) {
    netcode::TokenHistory history(2, 2);
    const auto expiring = [](netcode::UnixTime when) {
        return netcode::SealedToken{.expires = when, .data = netcode::random<std::array<std::uint8_t, 1024>>()};
    };
    const std::vector tokens{expiring(100), expiring(101), expiring(102), expiring(103)};
    for (const netcode::SealedToken& token : tokens) {
        EXPECT_TRUE(history.claim(token, token_server, 50));
        history.spend(netcode::TokenHistory::mac_of(token));
        EXPECT_TRUE(history.claim(expiring(netcode::never), token_server, 50));
    }
    for (const netcode::SealedToken& token : tokens) EXPECT_FALSE(history.claim(token, token_server, 50));
    EXPECT_TRUE(history.claim(expiring(300), token_server, 200));
    EXPECT_FALSE(history.claim(tokens.back(), token_server, 50)) << "the clock was put back";
}

TEST(ResumableStream, ReplaysFromAnyByteThatItStillKeeps) {
    channel::ResumableStream stream(Transport::Tcp);
    Recorder first;
    Recorder second;
    stream.keep(4);
    stream.attach(&first);
    stream.write(Blob{0, 1, 2, 3, 4, 5});
    EXPECT_TRUE(!stream.can_replay(1) && stream.can_replay(2) && stream.can_replay(6) && !stream.can_replay(7));
    stream.confirm(3);
    stream.confirm(99);
    EXPECT_FALSE(stream.can_replay(2));
    stream.attach(nullptr);
    EXPECT_EQ(stream.write(Blob{6}), 0U);
    stream.replay(second, 4, Blob{42});
    stream.write(Blob{6});
    EXPECT_EQ(second.written, (std::vector<Blob>{{42}, {4, 5}, {6}}));
}

}  // namespace
}  // namespace tumble::test
