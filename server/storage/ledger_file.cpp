#include "server/storage/ledger_file.hpp"

#include <algorithm>
#include <chrono>

#include "protocol/message/text.hpp"
#include "server/storage/encoding.hpp"

namespace tumble::server {
namespace {

/// More than a TokenHistory holds. Dropping the tokens that expire first is safe, because a full history refuses every
/// token that expires no later than one that it had no room for.
constexpr std::size_t max_stored_tokens = 1 << 19;

/// A block with this in place of a tick says that another follows it. The file ends with an empty block that has 0, so
/// a cut between two blocks is noticed too. Release 0.1.0 wrote 0 in every block.
constexpr Tick more_follows = 1;

/// Ids stay exact in JavaScript and JSON, so a higher one can only be damage.
constexpr PlayerId max_last_player{std::uint64_t{1} << 53};

Buffer closing_block() {
    Buffer bytes;
    (void)append_block(bytes, Ledger{});
    return bytes;
}

/// The microseconds since 1970. Ids are used more slowly than those pass, so no player has had this one or a higher.
PlayerId id_from_clock() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return static_cast<PlayerId>(std::chrono::duration_cast<std::chrono::microseconds>(now).count());
}

struct LedgerContents {
    Ledger ledger;
    ReadStop stop{ReadStop::Cause::CutShort, "is missing"};  ///< End only if the file is whole.
    bool has_last_player = false;                            ///< What is lost can only be tokens.
};

LedgerContents read_contents(const std::filesystem::path& path) {
    using enum ReadStop::Cause;
    LedgerContents contents;
    BlockReader reader(path, FileKind::Ledger);
    for (bool closed = false;;) {
        const std::string place = " at byte " + std::to_string(reader.offset());
        const tl::expected<Block, ReadStop> block = reader.next();
        if (!block) {
            const bool cut = block.error().cause == End && !closed;
            contents.stop = cut ? ReadStop{CutShort, "is cut short" + place} : block.error();
            return contents;
        }
        const Result<Ledger> part = read_ledger(*block);
        if (!part || part->last_player > max_last_player) {
            contents.stop = {Damaged, "is damaged" + place};
            return contents;
        }
        merge(contents.ledger, *part);
        closed = block->tick != more_follows;
        contents.has_last_player = contents.has_last_player || !closed;
    }
}

}  // namespace

void merge(Ledger& ledger, const Ledger& addition) {
    ledger.last_player = std::max(ledger.last_player, addition.last_player);
    ledger.tokens.insert(ledger.tokens.end(), addition.tokens.begin(), addition.tokens.end());
}

Result<Ledger> LedgerFile::read(bool expected, const StorageLog& log) {
    using enum ReadStop::Cause;
    std::error_code error;
    const bool missing = !std::filesystem::exists(path_, error) && !error;
    if (missing && !expected) return ledger_;
    LedgerContents contents = missing ? LedgerContents{} : read_contents(path_);
    const std::string problem = "ledger " + escape(path_.string()) + ' ' + contents.stop.message;
    if (contents.stop.cause == Newer || contents.stop.cause == Unreadable) return fail(problem);
    ledger_ = std::move(contents.ledger);
    if (contents.stop.cause == End) return ledger_;

    std::string warning = problem + ", so a token that has not expired may be used again";
    if (!contents.has_last_player) {
        ledger_.last_player = std::max(ledger_.last_player, id_from_clock());
        warning += "; new players get ids above " + id_text(ledger_.last_player) + ", which nobody can have had";
    }
    log(LogLevel::Warning, warning);
    return ledger_;
}

void LedgerFile::add(const Ledger& addition) {
    if (addition.last_player > ledger_.last_player) file_.reset();
    merge(ledger_, addition);
    if (!unwritten_) unwritten_.emplace();
    merge(*unwritten_, addition);
}

Result<void> LedgerFile::write(netcode::UnixTime now) {
    if (!unwritten_) return {};
    Result<void> done = !file_ || ledger_.tokens.size() >= rewrite_at_ ? rewrite(now) : append(*unwritten_);
    unwritten_.reset();
    if (done) return done;
    // The next write is of the whole ledger, so it needs no list of what is new.
    file_.reset();
    unwritten_.emplace();
    return done;
}

Result<void> LedgerFile::append(const Ledger& addition) {
    const Buffer closing = closing_block();
    Buffer bytes;
    Result<void> done = append_block(bytes, addition, more_follows);
    bytes.insert(bytes.end(), closing.begin(), closing.end());
    if (done) done = file_->shorten(closing.size());
    if (done) done = file_->append(bytes);
    if (done) done = file_->sync();
    return done;
}

Result<void> LedgerFile::rewrite(netcode::UnixTime now) {
    std::vector<UsedToken>& tokens = ledger_.tokens;
    std::erase_if(tokens, [&](const UsedToken& token) { return token.expires <= now; });
    std::ranges::sort(tokens, std::greater{}, &UsedToken::expires);
    tokens.resize(std::min(tokens.size(), max_stored_tokens));
    rewrite_at_ = 2 * tokens.size() + 1024;

    file_.reset();
    Buffer bytes = file_header(FileKind::Ledger);
    return append_block(bytes, ledger_, more_follows)
        .and_then([&] { return append_block(bytes, Ledger{}); })
        .and_then([&] { return write_atomically(path_, bytes); })
        .and_then([&] { return File::open(path_); })
        .map([&](File&& file) { file_ = std::move(file); });
}

}  // namespace tumble::server
