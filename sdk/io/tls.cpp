#include "sdk/io/tls.hpp"

#include <array>
#include <cstring>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "protocol/channel/bytes.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/path_text.hpp"
#include "sdk/io/read_file.hpp"
#include "sdk/io/system_trust.hpp"

namespace tumble {
namespace {

constexpr std::size_t tls_record_size = 16 << 10;
constexpr std::size_t max_pem_bytes = 1 << 20;

/// Returns the first error in OpenSSL's queue, and clears the queue.
std::string take_tls_error() {
    const unsigned long code = ERR_get_error();
    ERR_clear_error();
    const char* reason = ERR_SYSTEM_ERROR(code) ? std::strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason == nullptr ? "the connection was closed" : reason;
}

tl::unexpected<Error> bad_tls_file(const std::filesystem::path& file, const std::string& use) {
    // OpenSSL's errors for a file in UTF-16 or DER, such as "no start line", do not say how to fix it.
    std::error_code ignored;
    const bool binary =
        std::filesystem::is_regular_file(file, ignored) && !is_text(read_file(file, max_pem_bytes).value_or(""));
    const char* remedy = binary ? "; it must be text, saved as UTF-8" : "";
    return fail(path_to_utf8(file) + ": cannot be used as " + use + ": " + take_tls_error() + remedy);
}

TlsContext make_tls_context(const SSL_METHOD* method) {
    TlsContext context(SSL_CTX_new(method), SSL_CTX_free);
    if (!context) throw std::bad_alloc();
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
    // An encrypted key fails, instead of asking at the terminal.
    SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
    return context;
}

}  // namespace

Result<TlsContext> make_server_tls(const std::filesystem::path& certificate, const std::filesystem::path& key) {
    TlsContext context = make_tls_context(TLS_server_method());
    if (SSL_CTX_use_certificate_chain_file(context.get(), path_to_utf8(certificate).c_str()) != 1) {
        return bad_tls_file(certificate, "a PEM certificate");
    }
    if (SSL_CTX_use_PrivateKey_file(context.get(), path_to_utf8(key).c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context.get()) != 1) {
        return bad_tls_file(key, "the certificate's unencrypted PEM key");
    }
    return context;
}

Result<TlsContext> make_client_tls(const std::filesystem::path& trusted) {
    TlsContext context = make_tls_context(TLS_client_method());
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    if (trusted.empty()) {
        trust_system_authorities(context);
    } else if (SSL_CTX_load_verify_locations(context.get(), path_to_utf8(trusted).c_str(), nullptr) != 1) {
        return bad_tls_file(trusted, "PEM certificates to trust");
    }
    return context;
}

TlsStream::TlsStream(const TlsContext& context, Outlet& socket)
    : ssl_(SSL_new(context.get()), SSL_free), socket_(socket) {
    if (!ssl_) throw std::bad_alloc();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(ssl_.get());
}

TlsStream::TlsStream(const TlsContext& context, Outlet& socket, const std::string& host) : TlsStream(context, socket) {
    SSL_set_connect_state(ssl_.get());
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) != 1) {
        SSL_set1_host(ssl_.get(), host.c_str());
        SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
    }
    ERR_clear_error();
    SSL_do_handshake(ssl_.get());
}

Result<void> TlsStream::receive(Bytes bytes, const std::function<void(Bytes)>& handler) {
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    std::array<std::uint8_t, tls_record_size> text;
    const auto read = [&] {
        ERR_clear_error();
        return SSL_read(ssl_.get(), text.data(), static_cast<int>(text.size()));
    };
    int size = read();
    for (; size > 0; size = read()) handler({text.data(), static_cast<std::size_t>(size)});
    const int outcome = SSL_get_error(ssl_.get(), size);
    const bool healthy = outcome == SSL_ERROR_WANT_READ;
    if (!healthy && outcome != SSL_ERROR_ZERO_RETURN) may_notify_ = false;
    const std::string problem = healthy ? "" : take_tls_error();
    flush();
    if (healthy) return {};
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK) return fail("TLS: " + problem);
    return fail(std::string("TLS: the server's certificate is not trusted: ") + X509_verify_cert_error_string(verdict));
}

std::size_t TlsStream::write(Bytes bytes) {
    std::size_t taken = 0;
    // Write one record at a time, so that at most one is ever buffered here.
    while (flush() && taken < bytes.size() && SSL_is_init_finished(ssl_.get()) == 1) {
        const std::size_t size = std::min(bytes.size() - taken, tls_record_size);
        if (SSL_write(ssl_.get(), bytes.data() + taken, static_cast<int>(size)) <= 0) break;
        taken += size;
    }
    return taken;
}

bool TlsStream::close() {
    if (std::exchange(may_notify_, false) && SSL_is_init_finished(ssl_.get()) == 1) {
        SSL_shutdown(ssl_.get());
        ERR_clear_error();
    }
    return flush();
}

bool TlsStream::flush() {
    BIO* waiting = SSL_get_wbio(ssl_.get());
    char* data = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(waiting, &data));
    if (size == 0) return true;
    const std::size_t sent = socket_.write(bytes_of({data, size}));
    // Reading is the only way to drop the front of a memory BIO.
    std::array<char, tls_record_size> dropped;
    for (std::size_t left = sent; left > 0;) {
        left -= static_cast<std::size_t>(
            BIO_read(waiting, dropped.data(), static_cast<int>(std::min(left, dropped.size()))));
    }
    return sent == size;
}

}  // namespace tumble
