// Windows downloads most root certificates only when it is first asked about a chain, so listing its store would miss
// them. It is asked about each server's chain instead, and OpenSSL then checks the server against the chain it
// approved.

#define CERT_CHAIN_PARA_HAS_EXTRA_FIELDS

// clang-format off: OpenSSL comes last, since it undefines the macros of wincrypt.h that clash with its own names.
#include <winsock2.h>
#include <wincrypt.h>
#include <openssl/ssl.h>
// clang-format on

#include <string>

#include "sdk/io/system_trust.hpp"

namespace tumble {
namespace {

constexpr DWORD max_download_milliseconds = 5000;

using WindowsCertificate = std::unique_ptr<const CERT_CONTEXT, decltype(&CertFreeCertificateContext)>;
using WindowsChain = std::unique_ptr<const CERT_CHAIN_CONTEXT, decltype(&CertFreeCertificateChain)>;

/// Returns null on failure.
WindowsCertificate add_to_store(HCERTSTORE store, X509* certificate) {
    unsigned char* bytes = nullptr;
    const CERT_CONTEXT* added = nullptr;
    if (const int size = i2d_X509(certificate, &bytes); size > 0) {
        CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, bytes, static_cast<DWORD>(size),
                                         CERT_STORE_ADD_ALWAYS, &added);
    }
    OPENSSL_free(bytes);
    return {added, CertFreeCertificateContext};
}

/// The chain that Windows makes of a server's certificates, trusted or not. Null on failure.
WindowsChain build_chain(X509_STORE_CTX* verification) {
    const CERT_CHAIN_CONTEXT* chain = nullptr;
    HCERTSTORE store = CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr);
    if (store == nullptr) return {chain, CertFreeCertificateChain};
    const STACK_OF(X509)* sent = X509_STORE_CTX_get0_untrusted(verification);
    for (int i = 0; i < sk_X509_num(sent); ++i) add_to_store(store, sk_X509_value(sent, i));

    if (const WindowsCertificate leaf = add_to_store(store, X509_STORE_CTX_get0_cert(verification))) {
        std::string purpose = szOID_PKIX_KP_SERVER_AUTH;
        char* purposes = purpose.data();
        CERT_CHAIN_PARA terms{.cbSize = sizeof terms};
        terms.RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, &purposes}};
        terms.dwUrlRetrievalTimeout = max_download_milliseconds;
        CertGetCertificateChain(nullptr, leaf.get(), nullptr, store, &terms, 0, nullptr, &chain);
    }
    CertCloseStore(store, 0);
    return {chain, CertFreeCertificateChain};
}

int verify_with_windows(X509_STORE_CTX* verification, void* /*argument*/) {
    STACK_OF(X509)* trusted = sk_X509_new_null();
    if (trusted == nullptr) return 0;
    // Dates are left to OpenSSL, whose error then names them.
    const WindowsChain chain = build_chain(verification);
    if (chain && (chain->TrustStatus.dwErrorStatus & ~DWORD{CERT_TRUST_IS_NOT_TIME_VALID}) == 0) {
        const CERT_SIMPLE_CHAIN& path = *chain->rgpChain[0];
        for (DWORD i = 0; i < path.cElement; ++i) {
            const CERT_CONTEXT& link = *path.rgpElement[i]->pCertContext;
            const unsigned char* bytes = link.pbCertEncoded;
            X509* certificate = d2i_X509(nullptr, &bytes, static_cast<long>(link.cbCertEncoded));
            if (certificate != nullptr && sk_X509_push(trusted, certificate) == 0) X509_free(certificate);
        }
    }
    X509_STORE_CTX_set0_trusted_stack(verification, trusted);
    const bool valid = X509_verify_cert(verification) == 1;
    sk_X509_pop_free(trusted, X509_free);
    return valid ? 1 : 0;
}

}  // namespace

void trust_system_authorities(const TlsContext& context) {
    SSL_CTX_set_cert_verify_callback(context.get(), verify_with_windows, nullptr);
}

}  // namespace tumble
