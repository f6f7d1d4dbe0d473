#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "protocol/channel/basics.hpp"
#include "protocol/message/basics.hpp"

// NOLINTBEGIN(readability-identifier-naming): OpenSSL's names
struct ssl_ctx_st;
struct ssl_st;
// NOLINTEND(readability-identifier-naming)

namespace tumble {

/// OpenSSL's SSL_CTX, set up for TLS 1.2 or later.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// Both files are PEM. The certificate may be followed by its chain.
Result<TlsContext> make_server_tls(const std::filesystem::path& certificate, const std::filesystem::path& key);

/// Trusts the certificates in the PEM file `trusted`, or the system's if the path is empty.
Result<TlsContext> make_client_tls(const std::filesystem::path& trusted);

/// Every TLS connection starts with this byte. No plain stream does, as a FlatBuffer's size is a multiple of four.
inline constexpr std::uint8_t tls_first_byte = 0x16;

/// One end of a TLS connection, with no I/O of its own. As an Outlet it takes plain text, once the handshake is done.
class TlsStream final : public Outlet {
public:
    /// A server's end.
    TlsStream(const TlsContext& context, Outlet& socket);

    /// A client's end. The server's certificate must be for `host`, which is a name or an IP address.
    TlsStream(const TlsContext& context, Outlet& socket, const std::string& host);

    /// Takes bytes from the socket, and hands over the plain text that they complete. An error ends the connection.
    Result<void> receive(Bytes bytes, const std::function<void(Bytes)>& handler);

    std::size_t write(Bytes bytes) override;

    /// Writes what the socket would not take before, and returns whether nothing is left.
    bool flush();

    /// Sends close_notify, which tells the peer that nothing was cut off, and flushes. It may be called again.
    bool close();

private:
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
    Outlet& socket_;
    bool may_notify_ = true;  ///< False once close_notify is written, or a fatal error forbids it.
};

}  // namespace tumble
