#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace tumble::test {

/// The timeout of every wait. Only a hang takes this long, however loaded the machine is.
inline constexpr std::chrono::seconds patience(120);

/// A running program. A wait that outlasts `patience` throws. It is killed if it outlives this object.
class Process {
public:
    /// A first word with no slash is one of the project's programs.
    explicit Process(std::vector<std::string> command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Writes to the program's standard input. The text must fit in a pipe's buffer.
    void write(std::string_view text) const;
    void signal(int number) const;
    [[nodiscard]] pid_t pid() const { return pid_; }

    /// The next line of standard output, without its newline. Throws if there is none.
    std::string read_line();

    struct Ended {
        int status = 0;   ///< The exit status, or 128 plus the number of the signal that ended it.
        std::string out;  ///< What read_line() has not taken.
        std::string err;
    };

    /// Closes its standard input, and waits for it to end.
    Ended wait();

private:
    bool read_some(std::chrono::steady_clock::time_point deadline);

    pid_t pid_ = 0;
    int input_ = -1;
    std::array<int, 2> outputs_{};
    std::array<std::string, 2> texts_;
};

inline Process::Ended run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

/// `tumble serve` on free ports of the loopback address. The constructor waits until it is ready.
class ServerProcess : public Process {
public:
    explicit ServerProcess(const std::vector<std::string>& flags = {});

    int port = 0;
    int http_port = 0;
    std::string admin_secret;  ///< Empty if the server has a key.

    [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port); }
};

/// A new folder that is removed with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Returns the file's path.
    std::string write(const std::string& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

}  // namespace tumble::test
