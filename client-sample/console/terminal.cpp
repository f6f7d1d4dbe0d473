#include "client-sample/console/terminal.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>

#include <editline/readline.h>
#include <poll.h>
#include <unistd.h>

#include "protocol/message/text.hpp"

namespace tumble::console {
namespace {

constexpr const char* prompt = "> ";
constexpr std::string_view erase_row = "\r\033[K";

// The editor's callback takes no context.
std::string entered;
bool editor_closed = false;

void on_entered(char* line) {
    if (line == nullptr) {
        editor_closed = true;
        return;
    }
    if (*line != '\0') add_history(line);
    entered += std::string(line) + '\n';
    std::free(line);
}

/// After each line libedit leaves the terminal cooked and the old text in its buffer, until this is called again.
void start_line() {
    rl_callback_handler_install(prompt, on_entered);
    rl_point = rl_end = 0;
}

bool input_is_waiting() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0;
}

/// Draws the line being edited, with the cursor where the editor left it.
void draw_prompt() {
    const std::string_view line(rl_line_buffer ? rl_line_buffer : "", static_cast<std::size_t>(rl_end));
    std::cout << prompt << line << '\r' << prompt << line.substr(0, static_cast<std::size_t>(rl_point));
}

}  // namespace

Terminal::Terminal(bool prompting) : editing_(prompting && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
    if (!editing_) return;
    std::setlocale(LC_CTYPE, "");
    rl_catch_signals = 0;
    start_line();
    rl_bind_key('\t', rl_insert);
}

Terminal::~Terminal() {
    if (!editing_) return;
    rl_callback_handler_remove();
    std::cout << erase_row << std::flush;
}

void Terminal::read_available() {
    if (editing_) {
        rl_callback_read_char();
        closed_ = editor_closed;
        if (!entered.empty()) start_line();
        unread_ += std::exchange(entered, {});
        return;
    }
    std::array<char, 65536> block;
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    const std::string_view bytes(block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    closed_ = bytes.empty();
    // A wide encoding has a zero byte in its mark or its first character.
    if (!std::exchange(started_, true) && bytes.substr(0, 4).find('\0') != bytes.npos) wide_.emplace();
    if (wide_) {
        take_wide(bytes);
    } else {
        unread_ += bytes;
    }
    if (closed_ && (skipping_ || !unread_.empty())) unread_ += '\n';
}

void Terminal::take_wide(std::string_view bytes) {
    *wide_ += bytes;
    if (wide_->size() > max_line_bytes) {
        closed_ = true;
        problem_ = "input that is not UTF-8 must be at most " + std::to_string(max_line_bytes) + " bytes";
    } else if (closed_) {
        Result<std::string> text = to_utf8(std::move(*wide_));
        if (text) unread_ = std::move(*text);
        if (!text) problem_ = text.error().message;
    }
}

std::optional<Result<std::string>> Terminal::read_line() {
    std::size_t end = unread_.find('\n');
    while (end == std::string::npos) {
        if (!problem_.empty()) return fail(std::exchange(problem_, {}));
        if (closed_ || !input_is_waiting()) return {};
        if (unread_.size() > max_line_bytes) {
            skipping_ = true;
            unread_.clear();
        }
        const std::size_t searched = unread_.size();
        read_available();
        end = unread_.find('\n', searched);
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    if (std::exchange(skipping_, false) || line.size() > max_line_bytes) {
        return fail("a line must be at most " + std::to_string(max_line_bytes) + " bytes");
    }
    return to_utf8(std::move(line));
}

void Terminal::print(std::string_view text) {
    if (editing_) std::cout << erase_row;
    std::cout << text;
    if (editing_) draw_prompt();
    std::cout.flush();
}

}  // namespace tumble::console
