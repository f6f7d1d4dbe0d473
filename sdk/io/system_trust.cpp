#include "sdk/io/system_trust.hpp"

#include <openssl/ssl.h>

namespace tumble {

void trust_system_authorities(const TlsContext& context) { SSL_CTX_set_default_verify_paths(context.get()); }

}  // namespace tumble
