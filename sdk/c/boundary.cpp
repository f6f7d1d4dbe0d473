#include "sdk/c/boundary.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "protocol/message/text.hpp"

namespace tumble::capi {
namespace {

constexpr std::size_t max_record_size = 4096;
constexpr double max_seconds = 3600;

/// A fixed array, so that reporting an error cannot fail. A thread_local destructor would also prevent unloading.
thread_local std::array<char, 1024> last_error{};

}  // namespace

TumbleStatus report(TumbleStatus status, std::string_view message) noexcept {
    *std::ranges::copy(first_bytes(message, last_error.size() - 1), last_error.begin()).out = '\0';
    return status;
}

void refuse(std::string_view argument, std::string_view problem) {
    throw Failure{TUMBLE_BAD_ARGUMENT, std::string(argument) + ": " + std::string(problem)};
}

std::size_t stated_size(const void* record, std::string_view argument) {
    if (record == nullptr) refuse(argument, "must not be null");
    std::uint32_t size = 0;
    std::memcpy(&size, record, sizeof size);
    if (size < 2 * sizeof size || size > max_record_size || size % sizeof size != 0) {
        refuse(argument, "its size is " + std::to_string(size) + ", and must be set to the size of the struct");
    }
    return size;
}

void read_sized(const void* from, std::span<std::byte> to, std::string_view argument) {
    const std::span given(static_cast<const std::byte*>(from), stated_size(from, argument));
    const std::size_t shared = std::min(given.size(), to.size());
    if (std::ranges::any_of(given.subspan(shared), [](std::byte byte) { return byte != std::byte{}; })) {
        throw Failure{TUMBLE_UNSUPPORTED, std::string(argument) + ": sets a field that is newer than this library"};
    }
    std::memcpy(to.data(), from, shared);
}

void write_sized(std::span<const std::byte> from, void* to, std::size_t size) {
    const auto stated = static_cast<std::uint32_t>(size);
    std::memset(to, 0, size);
    std::memcpy(to, from.data(), std::min(size, from.size()));
    std::memcpy(to, &stated, sizeof stated);
}

void check_flags(std::uint32_t flags, std::uint32_t known, std::string_view argument) {
    if ((flags & ~known) == 0) return;
    throw Failure{TUMBLE_UNSUPPORTED, std::string(argument) + ": has a flag that this library does not know"};
}

double checked_seconds(double seconds, std::string_view argument) {
    if (seconds >= 0 && seconds <= max_seconds) return seconds;
    refuse(argument, "must be from 0 to 3600 seconds");
}

std::uint32_t narrowed(std::uint64_t value, std::string_view argument) {
    if (value > std::numeric_limits<std::uint32_t>::max()) refuse(argument, "must fit in 32 bits");
    return static_cast<std::uint32_t>(value);
}

double checked_size(double value, std::string_view argument) {
    if (value >= 0 && std::isfinite(value)) return value;
    refuse(argument, "must be finite, and at least 0");
}

}  // namespace tumble::capi

uint32_t tumble_abi_version() { return TUMBLE_ABI_VERSION; }
const char* tumble_version() { return TUMBLE_VERSION; }
const char* tumble_last_error() { return tumble::capi::last_error.data(); }
