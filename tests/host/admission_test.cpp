#include "protocol/admission/tokens.hpp"
#include "tests/host/rig.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

class Admission : public testing::TestWithParam<Transport> {
protected:
    netcode::ConnectToken token(TokenRequest request = {}) { return token(std::move(request), new_key); }

    netcode::ConnectToken token(TokenRequest request, const netcode::Key& key) {
        if (request.servers.empty()) request.servers = {rig_server};
        return mint_token(request, key, rig.wall_clock).value();
    }

    Seat& present(const std::optional<netcode::ConnectToken>& shown, Transport transport = GetParam()) {
        Seat& seat = rig.connect({.transport = transport, .token = shown ? to_base64(*shown) : ""});
        rig.run_until([&] { return seat.client.state() != Client::State::Connecting; });
        return seat;
    }

    /// UDP must say nothing at all to a bad token, and a stream says why.
    void expect_refused(const std::optional<netcode::ConnectToken>& shown, const std::string& why) {
        const Seat& seat = present(shown);
        ASSERT_TRUE(seat.closed()) << why;
        if (GetParam() == Transport::Udp) {
            EXPECT_EQ(seat.client.counters().bytes_received, 0U) << why;
        } else {
            EXPECT_THAT(describe(seat.client.goodbye()), HasSubstr("refused: token: " + why));
        }
    }

    const netcode::Key new_key = netcode::random<netcode::Key>();
    const netcode::Key old_key = netcode::random<netcode::Key>();
    Rig rig{{}, {.admission = {{new_key, old_key}, {rig_server}}}};
};

INSTANTIATE_TEST_SUITE_P(, Admission, testing::Values(Transport::Udp, Transport::Tcp), transport_name);

TEST_P(Admission, ATokenOfEitherKeyGivesItsRoleAndName) {
    EXPECT_EQ(present(token({.grant = {Role::Admin, "Zoë"}})).client.role(), Role::Admin);
    EXPECT_EQ(present(token({.grant = {Role::Spectator}}, old_key)).client.role(), Role::Spectator);
    EXPECT_THAT(rig.logged, HasSubstr("Zoë"));
    EXPECT_EQ(rig.host.admin_secret(), "");
}

TEST_P(Admission, ForeignUserDataMeansAPlainPlayer) {
    netcode::UserData foreign;
    foreign.fill(2);
    const Seat& seat =
        present(netcode::mint({7, netcode::fresh_terms({rig_server}, 10s), foreign}, new_key, 0, rig.wall_clock + 9));
    EXPECT_EQ(seat.client.state(), Client::State::Connected);
    EXPECT_EQ(seat.client.role(), Role::Player);
}

TEST_P(Admission, NobodyElseGetsIn) {
    expect_refused({}, "this server needs a connect token");
    expect_refused(token({}, netcode::random<netcode::Key>()), "was not made with this server's key");
    expect_refused(token({.servers = {{rig_server.family, rig_server.ip, 1}}}), "does not name this server's");
    const netcode::ConnectToken stale = token({.lifetime = 30s});
    rig.wall_clock += 30;
    expect_refused(stale, "has expired");
}

TEST_P(Admission, ATokenThatAnyTransportTookIsSpent) {
    for (const Transport first : {Transport::Udp, Transport::Tcp}) {
        const netcode::ConnectToken once = token();
        Seat& seat = present(once, first);
        ASSERT_FALSE(seat.closed());
        seat.client.close();
        rig.run(1s);
        expect_refused(once, "has been used");
    }
}

TEST_P(Admission, AClientIdServesOneConnectionAndReplacesAnAbsentPlayer) {
    for (const Transport first : {Transport::Udp, Transport::Tcp}) {
        const TokenRequest request{.client_id = 40 + static_cast<int>(first)};
        Seat& earlier = present(token(request), first);
        expect_refused(token(request), "its client id is already connected");
        earlier.running = false;
        rig.run(11s);
        Seat& later = present(token(request));
        EXPECT_EQ(rig.statistics(later).clients, 1U);
        later.client.close();
        rig.run(1s);
    }
}

TEST_P(Admission, APlayerResumesLongAfterItsTokenExpired) {
    Seat& seat = present(token({.grant = {Role::Admin}}));
    rig.run(1s);
    rig.wall_clock += 86'400;
    seat.change_address();
    EXPECT_EQ(rig.statistics(seat).clients, 1U);
    EXPECT_EQ(seat.client.counters().resumes, 1U);
}

TEST_P(Admission, TheServersOfATokenAreTriedInTurn) {
    const netcode::Address absent{rig_server.family, {192, 0, 2, 9}, default_port};
    const Seat& found = present(token({.servers = {absent, rig_server}}));
    EXPECT_EQ(found.client.state(), Client::State::Connected);
    const Seat& late = present(token({.servers = {absent, rig_server}, .lifetime = 5s}));
    EXPECT_THAT(describe(late.client.goodbye()), HasSubstr("expired"));
}

using StreamAdmission = Admission;

TEST_F(StreamAdmission, TheSealedPartAloneIsNotEnoughAndSpendsNothing) {
    const netcode::ConnectToken genuine = token();
    netcode::ConnectToken copied = genuine;
    copied.terms = netcode::fresh_terms({rig_server}, 10s);
    EXPECT_THAT(present(copied, Transport::Tcp).client.goodbye().detail, HasSubstr("not those sealed inside"));
    EXPECT_FALSE(present(genuine, Transport::Tcp).closed());
}

TEST_F(StreamAdmission, ATokenSentInTheClearIsRefusedAndSpent) {
    const netcode::ConnectToken exposed = token();
    rig.tls = false;
    EXPECT_THAT(present(exposed, Transport::Tcp).client.goodbye().detail, HasSubstr("only over TLS"));
    rig.tls = true;
    EXPECT_THAT(present(exposed, Transport::Tcp).client.goodbye().detail, HasSubstr("has been used"));
}

TEST(OpenServer, OnlyItsSecretMakesAnAdmin) {
    for (const Transport transport : {Transport::Udp, Transport::Tcp}) {
        Rig rig;
        const std::string secret = rig.host.admin_secret();
        const TokenRequest request{{rig_server}, {Role::Admin}};
        const Seat& self_made =
            rig.connect({.transport = transport,
                         .token = to_base64(mint_token(request, netcode::open_key, rig.wall_clock).value())});
        const Seat& guesser = rig.connect({.transport = transport, .admin_secret = secret.substr(1)});
        const Seat& admin = rig.connect({.transport = transport, .admin_secret = secret});
        rig.run(1s);
        EXPECT_FALSE(self_made.closed());
        EXPECT_EQ(self_made.client.role(), Role::Player);
        EXPECT_EQ(describe(guesser.client.goodbye()), "refused: admin_secret: is wrong");
        EXPECT_EQ(admin.client.role(), Role::Admin);
        EXPECT_THAT(rig.logged, testing::Not(HasSubstr(secret.substr(1))));
        EXPECT_NE(Rig().host.admin_secret(), secret);
    }
}

}  // namespace
}  // namespace tumble::test
