// The rows of a caller's query, as load() takes them.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/loader.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

/// The query runs as the caller, and must return one column of jsonb, json or text.
class QuerySource final : public catalog::LoadSource {
 public:
  /// With `Places::Allowed`, a second column of text may say where each row came from.
  enum class Places : bool { Refused, Allowed };
  QuerySource(std::string tenant, const std::string& query, Places places);

  std::vector<catalog::Row> next_batch() override;
  void set_aside() override;
  void rewind(Batches batches) override;
  void with_session(const std::function<void(catalog::Session&)>& work) override;

  /// Frees the cursor and the rows that were set aside. After an error the abort does.
  void close();

 private:
  struct RawRow {
    std::int64_t number = 0;
    enum class State : std::uint8_t { Present, Null, TooLarge } state = State::Present;
    std::string_view content;  // In batch_memory_, and aligned.
    std::string_view place;
  };

  bool fetch(RawRow& row);
  bool fetch_set_aside(RawRow& row);
  std::string_view keep(Datum value);
  catalog::Document read(const RawRow& row, Arena& arena) const;

  std::string tenant_;
  Portal cursor_ = nullptr;
  bool is_jsonb_ = false;
  bool has_places_ = false;
  std::int64_t rows_fetched_ = 0;
  bool replaying_ = false;
  std::size_t batch_factor_ = 1;
  std::vector<RawRow> batch_;
  MemoryContext batch_memory_ = nullptr;
  Tuplestorestate* spool_ = nullptr;
  TupleTableSlot* spool_slot_ = nullptr;
};

}  // namespace metagraph::pg
