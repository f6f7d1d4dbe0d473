#include <gtest/gtest.h>
#include <sodium.h>

#include "protocol/netcode/packet.hpp"
#include "tests/protocol/session/recorder.hpp"

// The expected bytes are laid out here by hand from the netcode 1.02 standard, and decrypted with libsodium itself.
namespace tumble::test {
namespace {

using namespace netcode;

const Blob version_and_protocol{'N', 'E', 'T', 'C', 'O', 'D', 'E', ' ', '1', '.', '0',
                                '2', 0,   '1', '0', 'E', 'L', 'B', 'M', 'U', 'T'};

Blob operator+(Blob a, const Blob& b) {
    for (const std::uint8_t byte : b) a.push_back(byte);
    return a;
}

Key key_of(std::uint8_t byte) {
    Key key;
    key.fill(byte);
    return key;
}

PrivateToken sample_token() {
    const Address v4{Address::Family::V4, {192, 0, 2, 1}, 0x1234};
    const Address v6{Address::Family::V6, {0x20, 0x01, 0x0d, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, 0x5678};
    return {0x0102030405060708, {15, {v4, v6}, key_of(0xAA), key_of(0xBB)}, {0xCC}};
}

TEST(NetcodeFormat, ARequestHoldsTheTokenAsTheStandardLaysItOut) {
    const Key key = key_of(7);
    PacketBuffer buffer;
    const Blob request = blob(write_request(buffer, mint(sample_token(), key, 0, 0x0A0B).sealed));
    const Blob associated = version_and_protocol + Blob{0x0B, 0x0A, 0, 0, 0, 0, 0, 0};
    ASSERT_EQ(request.size(), 1078U);
    EXPECT_EQ(blob(Bytes(request).first(30)), Blob{0} + associated);

    Blob text(1008);
    ASSERT_EQ(
        crypto_aead_xchacha20poly1305_ietf_decrypt(text.data(), nullptr, nullptr, &request[54], 1024, associated.data(),
                                                   associated.size(), &request[30], key.data()),
        0);
    Blob expected = Blob{8, 7, 6, 5, 4, 3, 2, 1, 15, 0, 0, 0, 2, 0, 0, 0} + Blob{1, 192, 0, 2, 1, 0x34, 0x12} +
                    Blob{2, 0x01, 0x20, 0xb8, 0x0d, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0x78, 0x56} + Blob(32, 0xAA) +
                    Blob(32, 0xBB) + Blob{0xCC};
    expected.resize(1008);
    EXPECT_EQ(text, expected);
}

TEST(NetcodeFormat, ATokenOpensOnlyWithItsKeyAndItsExpiry) {
    SealedToken sealed = mint(sample_token(), key_of(7), 0, 100).sealed;
    EXPECT_EQ(sealed.open(key_of(7)), sample_token());
    EXPECT_FALSE(sealed.open(key_of(8)));
    ++sealed.expires;
    EXPECT_FALSE(sealed.open(key_of(7)));
}

TEST(NetcodeFormat, APayloadIsEncryptedAsTheStandardSays) {
    const Key key = key_of(9);
    const Blob payload{1, 2, 3};
    PacketBuffer buffer;
    const Blob packet = blob(write_packet(buffer, PacketType::Payload, 1000, payload, key));
    ASSERT_EQ(packet.size(), 1U + 2 + 3 + 16);
    EXPECT_EQ(blob(Bytes(packet).first(3)), (Blob{0x25, 0xE8, 0x03}));

    const Blob associated = version_and_protocol + Blob{0x25};
    const Blob nonce{0, 0, 0, 0, 0xE8, 0x03, 0, 0, 0, 0, 0, 0};
    Blob text(3);
    ASSERT_EQ(crypto_aead_chacha20poly1305_ietf_decrypt(text.data(), nullptr, nullptr, &packet[3], 19,
                                                        associated.data(), associated.size(), nonce.data(), key.data()),
              0);
    EXPECT_EQ(text, payload);
}

TEST(NetcodeFormat, AnAlteredOrShortenedPacketIsIgnoredAndDoesNotMoveTheWindow) {
    PacketBuffer buffer;
    ReplayWindow window;
    const Blob packet = blob(write_packet(buffer, PacketType::Payload, 5, Blob{1, 2, 3}, key_of(1)));
    for (std::size_t bit = 0; bit < packet.size() * 8; ++bit) {
        Blob altered = packet;
        altered[bit / 8] ^= 1 << bit % 8;
        EXPECT_FALSE(read_packet(buffer, altered, key_of(1), window)) << bit;
        EXPECT_FALSE(read_packet(buffer, Bytes(packet).first(bit / 8), key_of(1), window)) << bit;
    }
    EXPECT_TRUE(read_packet(buffer, packet, key_of(1), window));
    EXPECT_FALSE(read_packet(buffer, packet, key_of(1), window)) << "a replay";
}

TEST(NetcodeFormat, TheReplayWindowTakesEachSequenceOnceUpToTheVeryTop) {
    for (const std::uint64_t newest : {std::uint64_t{5000}, ~std::uint64_t{0}}) {
        ReplayWindow window;
        for (const std::uint64_t age : {3, 0, 1023, 1}) {
            EXPECT_FALSE(window.has_seen(newest - age));
            window.mark(newest - age);
            EXPECT_TRUE(window.has_seen(newest - age));
        }
        EXPECT_TRUE(window.has_seen(newest - 3));
        EXPECT_FALSE(window.has_seen(newest - 2));
        EXPECT_TRUE(window.has_seen(newest - 1024));
    }
}

}  // namespace
}  // namespace tumble::test
