#pragma once

#include <exception>
#include <functional>

#include "protocol/message/basics.hpp"

namespace tumble::server {

/// Turns what a game's own code throws into an error.
inline Result<void> catch_errors(const std::function<void()>& call) {
    try {
        call();
        return {};
    } catch (const std::exception& error) {
        return fail(error.what());
    } catch (...) {
        return fail("the rules threw something that is not a std::exception");
    }
}

}  // namespace tumble::server
