// A temporary table in which documents wait until the types are there. It goes with the
// transaction.
#pragma once

#include <cstdint>
#include <future>
#include <string>

#include "metagraph/cli/import/splitter.h"
#include "metagraph/cli/transaction.h"

namespace metagraph::cli::importing {

/// Its columns are number, from 1, place and document.
class Staging {
 public:
  Staging(Transaction& transaction, const std::string& name);

  /// The server stores one batch while the next is read, so the transaction is busy until flush().
  void add(Document document);
  void flush();

  const std::string& table() const { return table_; }
  std::int64_t size() const { return size_; }

 private:
  void send();

  Transaction& transaction_;
  std::string table_;
  std::int64_t size_ = 0;
  std::string values_;
  Arguments batch_;
  std::size_t batch_bytes_ = 0;
  std::future<void> sending_;
};

}  // namespace metagraph::cli::importing
