#pragma once

#include <iostream>
#include <string_view>

#include "protocol/message/text.hpp"

// The exit statuses and the error line that every program uses.
namespace tumble {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;     ///< Something failed while running.
inline constexpr int exit_bad_input = 2;  ///< The arguments or the files are wrong.

/// Prints one line to standard error, and returns `status`.
inline int complain_as(std::string_view program, int status, std::string_view problem) {
    std::cerr << program << ": " << escape(problem) << '\n';
    return status;
}

}  // namespace tumble
