#include "metagraph/cli/kafka/receiver.h"

#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"
#include "metagraph/cli/kafka/envelopes.h"

namespace metagraph::cli::kafka {
namespace {

// Unpacked messages are sent on once they take this much.
constexpr std::size_t kMostWaitingBytes = 8U << 20U;

class Receiver {
 public:
  Receiver(Transaction& transaction, const Source& source)
      : transaction_(transaction), source_(source) {}

  void take(const Record& record) {
    try {
      if (record.value.size() > source_.largest_message) throw too_large();
      const Envelope envelope = read_envelope(record.value);
      if (envelope.is_piece()) {
        take_piece(record, envelope);
      } else {
        queue(record, opened(record.value, envelope));
      }
    } catch (const Unreadable& reason) {
      const std::string_view kept =
          std::string_view(record.value).substr(0, source_.largest_message);
      transaction_.query(
          "SELECT metagraph.add_dead_letter($1, $2, $3, $4, record => $5)",
          {source_.topic, source_.partition, record.offset, reason.what(), "\\x" + hex_of(kept)});
    }
    if (messages_.size() == kLargestBatch || waiting_bytes_ > kMostWaitingBytes) apply();
  }

  void apply() {
    if (messages_.empty()) return;
    // A parameter each spares both sides the quoting of an array.
    Arguments arguments{source_.topic, source_.partition, cat('{', offsets_, '}')};
    std::string list;
    for (std::string& message : messages_) {
      arguments.emplace_back(std::move(message));
      list += cat(list.empty() ? "$" : ", $", arguments.size(), "::text");
    }
    transaction_.query(cat("SELECT metagraph.receive_hooks(ARRAY[", list, "], $1, $2, $3)"),
                       arguments);
    messages_.clear();
    offsets_.clear();
    waiting_bytes_ = 0;
  }

 private:
  Unreadable too_large() const {
    return Unreadable{cat("the message is larger than ", source_.largest_message, " bytes")};
  }

  std::string opened(std::string text, const Envelope& envelope) const {
    if (envelope.is_compressed) {
      text = unpack(envelope.content, true, source_.largest_message);
      read_envelope(text);  // The server would fail the whole statement for bytes that are no text.
    }
    text.erase(0, text.size() - past_byte_order_mark(text).size());
    return text;
  }

  void queue(const Record& record, std::string message) {
    offsets_ += cat(offsets_.empty() ? "" : ",", record.offset.value_or("NULL"));
    waiting_bytes_ += message.size();
    messages_.push_back(std::move(message));
  }

  void take_piece(const Record& record, const Envelope& envelope) {
    const Rows kept = transaction_.query(
        "SELECT pieces, bytes FROM metagraph.keep_hook_piece($1, $2, $3, $4, $5, $6)",
        {source_.topic, source_.partition, record.offset, envelope.id, cat(envelope.piece),
         std::string(past_byte_order_mark(record.value))});
    const std::int64_t pieces = std::stoll(kept.rows.at(0).at(0).value());
    const std::size_t bytes = std::stoull(kept.rows.at(0).at(1).value());
    Text reason;
    try {
      // Base64 adds a third, and the envelopes a little more.
      if (bytes > source_.largest_message / 2 * 3) throw too_large();
      if (source_.has_all_pieces && pieces <= envelope.piece) {
        throw Unreadable(cat("piece ", envelope.piece + 1, " of ", envelope.pieces,
                             " came without piece ", pieces, " before it"));
      }
      if (pieces < envelope.pieces) return;
      std::string whole = unpack(joined(envelope), envelope.is_compressed, source_.largest_message);
      const Envelope inner = read_envelope(whole);
      queue(record, opened(std::move(whole), inner));
    } catch (const Unreadable& error) {
      reason = cat("split message ", in_quotes(envelope.id), ": ", error.what());
    }
    transaction_.query("SELECT metagraph.drop_hook_pieces($1, $2, $3)",
                       {source_.topic, envelope.id, reason});
  }

  std::string joined(const Envelope& last) {
    Rows pieces = transaction_.query("SELECT record FROM metagraph.hook_pieces($1, $2)",
                                     {source_.topic, last.id});
    std::string content;
    for (std::vector<Text>& row : pieces.rows) {
      const Envelope piece = read_envelope(std::exchange(row.at(0), {}).value());
      if (piece.pieces != last.pieces) throw Unreadable("its pieces differ in their count");
      content += piece.content;
    }
    return content;
  }

  Transaction& transaction_;
  const Source& source_;
  std::vector<std::string> messages_;
  std::string offsets_;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace

void receive(Transaction& transaction, const Source& source, std::span<const Record> records) {
  Receiver receiver(transaction, source);
  for (const Record& record : records) receiver.take(record);
  receiver.apply();
}

void expire_pieces(Transaction& transaction, const std::string& topic,
                   std::chrono::seconds timeout) {
  transaction.query("SELECT metagraph.expire_hook_pieces($1, $2)",
                    {topic, cat(timeout.count(), " seconds")});
}

}  // namespace metagraph::cli::kafka
