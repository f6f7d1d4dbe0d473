#pragma once

#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol/message/basics.hpp"

/// Reads glTF 2.0. Nearly every step of that can find a fault in the file, so within this namespace a fault is thrown.
/// Each entry point turns it into a Result with result_of().
namespace tumble::server::gltf {

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse(const std::string& message) { throw Refusal(message); }

/// Calls `work`, and puts `place` before the message of any refusal.
template <class Work>
auto within(const std::string& place, const Work& work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        refuse(place + ": " + refusal.what());
    }
}

template <class Work>
auto result_of(const Work& work) -> Result<decltype(work())> {
    try {
        return work();
    } catch (const Refusal& refusal) {
        return fail(refusal.what());
    } catch (const std::bad_alloc&) {
        return fail("needs more memory than there is");
    }
}

}  // namespace tumble::server::gltf
