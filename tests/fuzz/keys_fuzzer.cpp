// A key file is read, and its keys are written and read again.
#include "protocol/admission/tokens.hpp"
#include "protocol/channel/bytes.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {

void run(Bytes bytes) {
    const Result<std::vector<netcode::Key>> keys = parse_keys(text_of(bytes));
    if (!keys) return require(!keys.error().message.empty(), "a refusal says why");
    require(keys->size() == 1 || keys->size() == 2, "a key file has one key or two");
    std::string written;
    for (const netcode::Key& key : *keys) {
        require(key != netcode::Key{}, "the public key of open servers is refused");
        written += to_base64(key) + '\n';
    }
    require(parse_keys(written).value() == *keys, "a key is read as it was written");
}

}  // namespace tumble::fuzz
