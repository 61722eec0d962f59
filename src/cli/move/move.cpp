#include "metagraph/cli/move/move.h"

#include <iostream>
#include <thread>

#include "metagraph/base/text.h"
#include "metagraph/cli/data_sources.h"
#include "metagraph/cli/database.h"
#include "metagraph/cli/move/link.h"
#include "metagraph/cli/progress_bar.h"

namespace metagraph::cli::moving {
namespace {

constexpr const char* kLockTimedOut = "55P03";

// Those that are left out have no columns, and only stand for locks, levels and a mark.
constexpr const char* kTables = R"sql(
  SELECT format('%I.%I', $1::jsonb ->> 'schema', key), value, sum(value::bigint) OVER ()
  FROM jsonb_each_text($1::jsonb -> 'tables')
  WHERE key NOT IN ('access', 'fence', 'sequencer', 'data_guard'))sql";

void tell(const std::string& step) { std::cerr << step << '\n'; }

// Returns false if it would wait longer for a lock.
bool run_within(Link& link, const char* timeout, const char* sql, const Arguments& arguments) {
  link.query("SELECT set_config('lock_timeout', $1, false)", {timeout});
  bool is_done = true;
  try {
    link.query(sql, arguments);
  } catch (const Refused& refused) {
    if (!refused.is(kLockTimedOut)) throw;
    is_done = false;
  }
  link.query("SET lock_timeout = 0");
  return is_done;
}

// What home's meta table says.
struct Record {
  std::string owner;
  Text from;
  Text to;

  bool has_changed_hands() const { return from && from != owner; }
};

enum class Stage : std::uint8_t { Unchanged, Recorded, Thawed };

class Move {
 public:
  Move(const std::string& home_url, const std::string& tenant)
      : home_url_(home_url), tenant_(tenant), home_(kLocal, home_url) {
    take_turn(home_, "home");
  }

  Record record() {
    const Rows found = home_.query(
        "SELECT data_source, moving_from, moving_to FROM metagraph.tenant_map WHERE name = $1",
        {tenant_});
    if (found.rows.empty()) {
      throw Failure(Exit::NotFound, cat("tenant ", in_quotes(tenant_), " does not exist"));
    }
    return {found.rows[0][0].value(), found.rows[0][1], found.rows[0][2]};
  }

  // `stage` tells how far it has got if it throws.
  Moved run(const std::string& to, Stage& stage) {
    const Record before = record();
    if (before.to.value_or(to) != to) {
      throw Failure(Exit::Refused,
                    cat("tenant ", in_quotes(tenant_), " is moving to ", in_quotes(*before.to),
                        "\nHINT:  Finish that move, or undo it with --undo."));
    }
    Moved moved{before.from.value_or(before.owner)};
    if (moved.from == to) return moved;
    Link source = link_to(moved.from, "source");
    Link target = link_to(to, "target");
    if (!record().has_changed_hands()) {
      rehearse(source, target);
      stage = Stage::Recorded;
      home_.query("SELECT metagraph.record_move($1, $2)", {tenant_, to});
      tell(cat("Pausing writes on ", in_quotes(moved.from), '.'));
      persist(source, "SELECT metagraph.freeze_tenant($1)", "written to");
      moved.rows = copy(source, target, to);
      // A copy that arrives at home has taken over by that commit.
      if (to != kLocal) home_.query("SELECT metagraph.place_tenant($1, $2)", {tenant_, to});
    }
    if (moved.from != kLocal) {
      source.query("SELECT metagraph.place_tenant($1, $2, $3)",
                   {tenant_, to == kLocal ? "home" : to,
                    to == kLocal ? home_.address() : address_of(home_, to)});
    }
    target.query("SELECT metagraph.thaw_tenant($1)", {tenant_});
    stage = Stage::Thawed;
    tell(cat("Writes go to ", in_quotes(to), ". Dropping the old tables."));
    persist(source, "SELECT metagraph.discard_tenant($1)", "read");
    forget();
    return moved;
  }

  std::string undo() {
    const Record before = record();
    if (!before.to) return before.owner;
    // Until home says so, a copy on another server never becomes the owner, so it can wait.
    std::optional<Link> target;
    try {
      target.emplace(link_to(*before.to, "target"));
    } catch (const Failure& failure) {
      if (failure.exit() != Exit::Unreachable || before.to == kLocal) throw;
      tell(cat("A frozen copy may be left, which discard_tenant() drops, on ",
               trimmed(failure.what())));
    }
    if (record().has_changed_hands()) {
      throw Failure(Exit::Refused,
                    cat("tenant ", in_quotes(tenant_), " is already on ", in_quotes(*before.to),
                        "\nHINT:  Run the move again to finish it."));
    }
    link_to(before.owner, "source").query("SELECT metagraph.thaw_tenant($1)", {tenant_});
    if (target) target->query("SELECT metagraph.discard_tenant($1)", {tenant_});
    forget();
    return before.owner;
  }

 private:
  // On each server, since a statement of a move that was killed may still be running there.
  void take_turn(Link& link, const char* part) {
    if (run_within(link, "5s", "SELECT pg_advisory_lock(hashtext($1), hashtext($2))",
                   {cat("metagraph move ", part), tenant_})) {
      return;
    }
    throw Failure(Exit::Refused, cat("another move of tenant ", in_quotes(tenant_), " is running"));
  }

  Link link_to(const std::string& data_source, const char* part) {
    Link link(data_source, url_of(home_, home_url_, data_source));
    // Home's lock is taken only at home.
    if (data_source != kLocal &&
        link.value(
            "SELECT pg_try_advisory_xact_lock(hashtext('metagraph move home'), hashtext($1))",
            {tenant_}) == "f") {
      throw Failure(Exit::Refused, cat("the data source ", in_quotes(data_source),
                                       " is the home database\nHINT:  Call it local."));
    }
    take_turn(link, part);
    return link;
  }

  // Leaves the target's transaction open. Returns the tenant's description.
  Text begin_receiving(Link& source, Link& target) {
    Text description = source.value("SELECT metagraph.describe_tenant($1)", {tenant_});
    target.query("BEGIN");
    target.query("SELECT metagraph.receive_tenant($1, $2)", {tenant_, description});
    return description;
  }

  // So that a missing role or a taken name is found before any writer is paused.
  void rehearse(Link& source, Link& target) {
    begin_receiving(source, target);
    target.query("ROLLBACK");
  }

  // Others queue behind each try, so it is short.
  void persist(Link& link, const char* sql, const char* in_the_way) {
    for (int tries = 0; !run_within(link, "1s", sql, {tenant_}); ++tries) {
      if (tries == 0)
        tell(cat("Waiting for an open transaction that has ", in_the_way, " the tenant."));
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  }

  std::int64_t copy(Link& source, Link& target, const std::string& to) {
    const Text description = begin_receiving(source, target);
    const Rows tables = source.query(kTables, {description});
    const double total = std::stod(tables.rows.at(0)[2].value());
    tell(
        cat("Copying ", static_cast<std::int64_t>(total / 1e6) + 1, " MB to ", in_quotes(to), '.'));
    std::int64_t rows = 0;
    double done = 0;
    ProgressBar bar;
    for (const std::vector<Text>& table : tables.rows) {
      const double end = done + std::stod(table[1].value());
      rows += source.copy_table(*table[0], target, [&](std::size_t bytes) {
        done = std::min(done + static_cast<double>(bytes), end);
        bar.show(*table[0], done / total);
      });
      done = end;
    }
    bar.clear();
    tell(cat("Indexing ", rows, " rows."));
    target.query("SELECT metagraph.admit_tenant($1)", {tenant_});
    target.query("COMMIT");
    return rows;
  }

  void forget() { home_.query("SELECT metagraph.record_move($1, NULL)", {tenant_}); }

  const std::string& home_url_;
  const std::string& tenant_;
  Link home_;
};

}  // namespace

Moved move_tenant(const std::string& home_url, const std::string& tenant, const std::string& to) {
  heed_signals();
  Stage stage = Stage::Unchanged;
  try {
    return Move(home_url, tenant).run(to, stage);
  } catch (const Failure& failure) {
    if (stage == Stage::Unchanged) throw;
    if (stage == Stage::Thawed) {
      throw Failure(
          failure.exit(),
          cat(trimmed(failure.what()),
              "\nThe tenant has moved and takes writes. Run this again to drop its old tables."));
    }
    std::string outcome = "The move was undone.";
    try {
      if (undo_move(home_url, tenant) == to) outcome = "The move is complete.";
    } catch (const Failure&) {
      outcome = "The move is not over, and writes may be paused. Run it again, or with --undo.";
    }
    throw Failure(failure.exit(), cat(trimmed(failure.what()), '\n', outcome));
  }
}

std::string undo_move(const std::string& home_url, const std::string& tenant) {
  return Move(home_url, tenant).undo();
}

}  // namespace metagraph::cli::moving
