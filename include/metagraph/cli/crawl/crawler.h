// Reads another PostgreSQL database's system catalogs as documents of the model "postgres".
#pragma once

#include <string>
#include <vector>

#include "metagraph/cli/import/splitter.h"
#include "metagraph/cli/transaction.h"

namespace metagraph::cli::crawling {

/// Makes `source`, which must not have run a query yet, read-only and of one snapshot. It needs no
/// privilege on any table, and holds few locks at a time.
class Crawler {
 public:
  /// No `schemas` means all but the server's own. Throws Failure if one does not exist. No `name`
  /// means the database's own.
  Crawler(Transaction& source, const Text& name, const std::vector<std::string>& schemas);

  /// The first part of each qualified name, unquoted.
  const std::string& name() const { return name_; }

  /// Returns the number of tables and views.
  std::size_t describe(const importing::DocumentSink& take);

 private:
  void send(const char* sql, const Arguments& arguments, const importing::DocumentSink& take);

  Transaction& source_;
  std::string name_;
  std::string schemas_;
};

}  // namespace metagraph::cli::crawling
