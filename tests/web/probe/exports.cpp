// A TapePlayer for JavaScript. It is linked with the very objects of the shipped module.

#include <optional>

#include "tests/web/probe/tape.hpp"

namespace tumble::test {
namespace {

std::vector<std::uint8_t> tape;
std::optional<TapePlayer> player;
std::string last_error;

template <class Value>
bool succeeded(const Result<Value>& result) {
    if (!result) last_error = result.error().message;
    return result.has_value();
}

}  // namespace

[[clang::export_name("reserve")]] std::uint8_t* reserve(std::size_t size) {
    tape.resize(size);
    return tape.data();
}

/// Ends with a zero byte. It is empty until something has failed.
[[clang::export_name("error")]] const char* error() { return last_error.c_str(); }

[[clang::export_name("open")]] void open_tape() {
    if (Result<TapePlayer> opened = TapePlayer::open(tape); succeeded(opened)) player = std::move(*opened);
}

[[clang::export_name("ticks_left")]] std::size_t ticks_left() { return player ? player->ticks_left() : 0; }

[[clang::export_name("step")]] std::uint64_t step() {
    const Result<std::uint64_t> hash = player->step();
    return succeeded(hash) ? *hash : 0;
}

[[clang::export_name("run_ahead")]] void run_ahead(std::size_t ticks) { succeeded(player->run_ahead(ticks)); }

}  // namespace tumble::test
