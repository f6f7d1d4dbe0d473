#include "server/session/proxies.hpp"

#include <gmock/gmock.h>

namespace tumble::test {
namespace {

using namespace std::string_literals;

netcode::Address ip_of(const std::string& text) { return netcode::Address::parse(text).value(); }

Result<server::ProxyHeader> header_of(std::string_view text) {
    return server::read_proxy_header({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

TEST(Proxies, AreDeclaredByAddressOrBlock) {
    const auto proxies = server::Proxies::parse({"10.16.0.0/12", "192.0.2.7", "2001:db8::/32"}).value();
    for (const char* inside : {"10.16.0.0", "10.31.255.255", "192.0.2.7", "::ffff:192.0.2.7", "2001:db8:f::1"}) {
        EXPECT_TRUE(proxies.contains(ip_of(inside))) << inside;
    }
    for (const char* outside : {"10.32.0.0", "10.15.0.1", "192.0.2.6", "2001:db9::1", "a10::"}) {
        EXPECT_FALSE(proxies.contains(ip_of(outside))) << outside;
    }
    for (const char* bad : {"proxy.example", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x", ""}) {
        EXPECT_FALSE(server::Proxies::parse({bad})) << bad;
    }
}

TEST(Proxies, OnlyWhatOneVouchesForIsBelieved) {
    const auto proxies = server::Proxies::parse({"10.0.0.0/8"}).value();
    EXPECT_EQ(proxies.client_of(ip_of("10.0.0.1"), "127.0.0.1, 192.0.2.1 ,10.0.0.2"), ip_of("192.0.2.1"));
    EXPECT_EQ(proxies.client_of(ip_of("192.0.2.9"), "127.0.0.1"), ip_of("192.0.2.9"));
    EXPECT_EQ(proxies.client_of(ip_of("10.0.0.1"), "nonsense, 192.0.2.1"), ip_of("192.0.2.1"));
    EXPECT_EQ(proxies.client_of(ip_of("10.0.0.1"), ""), ip_of("10.0.0.1"));
}

TEST(Proxies, AForwardedAddressMayHaveAPortAndBrackets) {
    const auto proxies = server::Proxies::parse({"10.0.0.0/8", "fd00::/8"}).value();
    const std::vector<std::pair<std::string, std::string>> cases{
        {"203.0.113.9:51234", "203.0.113.9:51234"},
        {"2001:db8::1", "[2001:db8::1]:0"},
        {"[2001:db8::1]", "[2001:db8::1]:0"},
        {"[2001:db8::1]:443", "[2001:db8::1]:443"},
        {"127.0.0.1:1,\t203.0.113.9:2 , [fd00::1]:3,10.0.0.2:4", "203.0.113.9:2"},
    };
    for (const auto& [header, client] : cases) EXPECT_EQ(proxies.client_of(ip_of("10.0.0.1"), header).text(), client);
}

TEST(Proxies, AnEntryThatCannotBeReadIsNeitherTheProxyNorWhatTheClientClaims) {
    const auto proxies = server::Proxies::parse({"10.0.0.0/8"}).value();
    for (const std::string entry :
         {"unknown", "_hidden", "localhost", "unix:", "", ":", ":80", "[", "[]", "[::1", "[::1]x",
          "10.0.0.3:", "10.0.0.3:65536", "10.0.0.3:x", "x 10.0.0.3", "fe80::1%eth0"}) {
        for (const std::string& header : {"127.0.0.1, " + entry, "127.0.0.1," + entry + ", 10.0.0.2"}) {
            EXPECT_EQ(proxies.client_of(ip_of("10.0.0.1"), header), server::unknown_client) << header;
        }
    }
}

TEST(Proxies, AHeaderOfEitherVersionIsReadOnceItIsWhole) {
    const std::string binary = "\r\n\r\n\0\r\nQUIT\n"s;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"PROXY TCP4 192.0.2.1 192.0.2.2 56324 443\r\n", "192.0.2.1:56324"},
        {"PROXY TCP6 2001:db8::1 2001:db8::2 1 443\r\n", "[2001:db8::1]:1"},
        {"PROXY UNKNOWN\r\n", ""},
        {binary + "\x21\x11\0\x0F\xC0\0\2\1\xC0\0\2\2\xDC\x04\x01\xBB\4\0\0"s, "192.0.2.1:56324"},
        {binary + "\x20\0\0\0"s, ""},
    };
    for (const auto& [text, client] : cases) {
        for (std::size_t size = 0; size < text.size(); ++size)
            EXPECT_EQ(header_of(text.substr(0, size)).value().size, 0U);
        const server::ProxyHeader header = header_of(text + "more").value();
        EXPECT_EQ(header.size, text.size());
        EXPECT_EQ(header.client ? header.client->text() : "", client);
    }
    for (const std::string& bad : {"GET / HTTP/1.1"s, "PROXY TCP4 x y 1 2\r\n"s, "PROXY " + std::string(200, 'x'),
                                   binary + "\x21\x11\0\1\0"s, binary + "\x21\x11\xFF\xFF"}) {
        EXPECT_FALSE(header_of(bad));
    }
}

}  // namespace
}  // namespace tumble::test
