// The SQL functions over the tables in which a tenant keeps offsets, pieces and dead letters.

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {
namespace {

// In these, "{}" is the tenant's schema, and -1 stands for no partition or offset.

constexpr const char* kAddOffset = R"sql(
  INSERT INTO {}.hook_offsets VALUES ($1, $2, $4, $5, $6, now()) ON CONFLICT DO NOTHING)sql";

constexpr const char* kMoveOffset = R"sql(
  UPDATE {}.hook_offsets SET last_offset = $4, record_time = $5, checksum = $6, updated_at = now()
  WHERE topic = $1 AND partition = $2 AND last_offset = $3)sql";

constexpr const char* kKeepPiece = R"sql(
  INSERT INTO {}.hook_pieces VALUES ($1, $4, $5, nullif($2, -1), nullif($3, -1), now(), $6)
  ON CONFLICT (topic, message_id, piece)
  DO UPDATE SET record = $6, received_at = excluded.received_at)sql";

constexpr const char* kMeasurePieces = R"sql(
  SELECT count(*), sum(octet_length(record)) FROM {}.hook_pieces
  WHERE topic = $1 AND message_id = $2)sql";

constexpr const char* kOverduePieces = R"sql(
  SELECT message_id, count(*) FROM {}.hook_pieces WHERE topic = $1
  GROUP BY message_id HAVING max(received_at) < now() - $2)sql";

constexpr const char* kBuryPieces = R"sql(
  WITH gone AS (DELETE FROM {}.hook_pieces WHERE topic = $1 AND message_id = $2 RETURNING *)
  INSERT INTO {}.dead_letters
  SELECT nextval($4::regclass), now(), $1, (array_agg(partition ORDER BY piece))[1],
         (array_agg(record_offset ORDER BY piece))[1], '22000', $3, NULL,
         convert_to(string_agg(record, E'\n' ORDER BY piece), 'UTF8')
  FROM gone HAVING count(*) > 0
  RETURNING id)sql";

constexpr const char* kAddMessage = R"sql(
  INSERT INTO {}.dead_letters
  VALUES (nextval($7::regclass), now(), $1, nullif($2, -1), nullif($3, -1), $5, $4, $6, NULL)
  RETURNING id)sql";

constexpr const char* kAddRecord = R"sql(
  INSERT INTO {}.dead_letters
  VALUES (nextval($7::regclass), now(), $1, nullif($2, -1), nullif($3, -1), $5, $4, NULL, $6)
  RETURNING id)sql";

// A call's way to the tables, once its level is checked. At the read level it uses the calling
// statement's snapshot.
class Tables {
 public:
  Tables(Call& call, Level level)
      : call_(call), tenant_(open_tenant(call.tenant(), level, AccessShareLock)) {
    // A session also refuses a newer format.
    with_session(call.tenant(), level == Level::Read ? Purpose::Read : Purpose::KeepBooks, level,
                 [&](catalog::Session& session) { hides_ = hiding_screen(session) != nullptr; });
    if (level == Level::Read) reading_ = {guarded(GetActiveSnapshot), false};
  }

  // A message that was never applied may name anything.
  Tables& to_show_messages() {
    if (!hides_) return *this;
    throw Error(Code::AccessDenied,
                "permission denied: hook messages may name what a policy hides from this role");
  }

  std::uint64_t run(const char* sql, std::initializer_list<Argument> arguments,
                    const RowHandler& on_row = nullptr) {
    static auto* const plans = new LastTenantsStatements;
    std::uint64_t count = 0;
    as_role(tenant_.owner, [&] {
      count = plans->of(tenant_.names.tenant())
                  .run(sql, identifier(tenant_.names.schema()), reading_, arguments, on_row);
    });
    return count;
  }

  // Makes the rows of `sql` those of the call.
  void answer(const char* sql, std::size_t columns, std::initializer_list<Argument> arguments) {
    std::vector<Field> fields(columns);
    run(sql, arguments, [&](const Datum* values, const bool* nulls) {
      for (std::size_t i = 0; i < columns; ++i) fields[i] = nulls[i] ? Field() : Made{values[i]};
      call_.add_fields(fields);
    });
  }

  Argument letter_ids() const { return text_argument(tenant_.names.table("dead_letter_ids")); }

  // Runs `sql`, which may add a dead letter and then returns its id.
  void bury(const char* sql, std::string_view reason, std::initializer_list<Argument> arguments) {
    std::optional<std::int64_t> id;
    run(sql, arguments, [&](const Datum* values, const bool*) { id = DatumGetInt64(values[0]); });
    if (id) warn(cat("dead letter ", *id, ": ", reason));
  }

  void bury_pieces(Argument topic, Argument message_id, std::string_view reason) {
    bury(kBuryPieces, reason, {topic, message_id, text_argument(reason), letter_ids()});
  }

 private:
  Call& call_;
  Tenant tenant_;
  Reading reading_;
  bool hides_ = false;
};

Argument text_at(const Call& call, int number) { return {TEXTOID, call.datum(number)}; }

Argument integer_at(const Call& call, int number) {
  return {INT4OID, call.is_null(number) ? Int32GetDatum(-1) : call.datum(number)};
}

Argument bigint_at(const Call& call, int number) {
  return {INT8OID, call.is_null(number) ? Int64GetDatum(-1) : call.datum(number)};
}

}  // namespace

METAGRAPH_FUNCTION(list_hook_offsets) {
  Tables(call, Level::Read).answer("SELECT * FROM {}.hook_offsets ORDER BY 1, 2", 6, {});
}

METAGRAPH_FUNCTION(move_hook_offset) {
  const std::uint64_t moved =
      Tables(call, Level::Write)
          .run(call.is_null(2) ? kAddOffset : kMoveOffset, {text_at(call, 0),
                                                            {INT4OID, call.datum(1)},
                                                            bigint_at(call, 2),
                                                            {INT8OID, call.datum(3)},
                                                            {INT8OID, call.datum(4)},
                                                            {INT8OID, call.datum(5)}});
  call.set_result(moved > 0);
}

METAGRAPH_FUNCTION(forget_hook_offsets) {
  Tables(call, Level::Admin)
      .run("DELETE FROM {}.hook_offsets WHERE topic = $1", {text_at(call, 0)});
}

METAGRAPH_FUNCTION(keep_hook_piece) {
  Tables tables(call, Level::Write);
  // Of two bridges that hold the last two pieces, one must see both.
  tables.run("LOCK TABLE {}.hook_pieces IN SHARE ROW EXCLUSIVE MODE", {});
  tables.run(kKeepPiece, {text_at(call, 0),
                          integer_at(call, 1),
                          bigint_at(call, 2),
                          text_at(call, 3),
                          {INT4OID, call.datum(4)},
                          text_at(call, 5)});
  tables.answer(kMeasurePieces, 2, {text_at(call, 0), text_at(call, 3)});
}

METAGRAPH_FUNCTION(hook_pieces) {
  Tables(call, Level::Read)
      .to_show_messages()
      .answer(
          "SELECT piece, record FROM {}.hook_pieces WHERE topic = $1 AND message_id = $2 ORDER BY "
          "1",
          2, {text_at(call, 0), text_at(call, 1)});
}

METAGRAPH_FUNCTION(drop_hook_pieces) {
  Tables tables(call, Level::Write);
  if (call.is_null(2)) {
    tables.run("DELETE FROM {}.hook_pieces WHERE topic = $1 AND message_id = $2",
               {text_at(call, 0), text_at(call, 1)});
  } else {
    tables.bury_pieces(text_at(call, 0), text_at(call, 1), call.bytes(2));
  }
}

METAGRAPH_FUNCTION(expire_hook_pieces) {
  Tables tables(call, Level::Write);
  std::vector<std::pair<std::string, std::int64_t>> overdue;
  tables.run(kOverduePieces, {text_at(call, 0), {INTERVALOID, call.datum(1)}},
             [&](const Datum* values, const bool*) {
               overdue.emplace_back(bytes_of(values[0]), DatumGetInt64(values[1]));
             });
  for (const auto& [id, pieces] : overdue) {
    tables.bury_pieces(
        text_at(call, 0), text_argument(id),
        cat("split message ", in_quotes(id), ": only ", pieces, " of its pieces came in time"));
  }
}

METAGRAPH_FUNCTION(add_dead_letter) {
  Tables tables(call, Level::Write);
  const bool is_json = !call.is_null(5);
  tables.bury(is_json ? kAddMessage : kAddRecord, call.bytes(3),
              {text_at(call, 0), integer_at(call, 1), bigint_at(call, 2), text_at(call, 3),
               text_at(call, 4),
               is_json ? Argument{JSONBOID, call.datum(5)} : Argument{BYTEAOID, call.datum(6)},
               tables.letter_ids()});
}

METAGRAPH_FUNCTION(list_dead_letters) {
  Tables(call, Level::Read)
      .to_show_messages()
      .answer("SELECT * FROM {}.dead_letters ORDER BY id", 9, {});
}

METAGRAPH_FUNCTION(discard_dead_letter) {
  const auto keep_message = [&](const Datum* values, const bool* nulls) {
    if (nulls[0]) return;
    call.set_result(Made{SPI_datumTransfer(PointerGetDatum(DatumGetJsonbP(values[0])), false, -1)});
  };
  if (Tables(call, Level::Write)
          .to_show_messages()
          .run("DELETE FROM {}.dead_letters WHERE id = $1 RETURNING message",
               {{INT8OID, call.datum(0)}}, keep_message) == 0) {
    throw Error(Code::UniqueValueNotFound, cat("dead letter ", call.bigint(0), " does not exist"));
  }
}

}  // namespace metagraph::pg
