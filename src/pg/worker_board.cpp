#include "metagraph/pg/worker_board.h"

#include <span>
#include <utility>

#include "metagraph/pg/process.h"

namespace metagraph::pg {
namespace {

constexpr int kStartTimeoutMs = 10'000;

struct Post {
  Oid database;  // InvalidOid if the post is free.
  int pid;       // 0 while the worker is starting.
  Latch* latch;
  TimestampTz opened_at;
  Calls calls;
};

struct Board {
  slock_t mutex;
  std::array<Post, 64> posts;
  std::array<std::atomic<std::uint32_t>, 61> breaches;
};

Board* board = nullptr;
Post* own_post = nullptr;
shmem_request_hook_type next_request_hook = nullptr;
shmem_startup_hook_type next_startup_hook = nullptr;

template <typename Body>
auto locked(Body body) {
  SpinLockAcquire(&board->mutex);
  const auto result = body();
  SpinLockRelease(&board->mutex);
  return result;
}

Post* post_of(Oid database) {
  auto* const found = std::ranges::find(board->posts, database, &Post::database);
  return found == board->posts.end() ? nullptr : found;
}

void add_call(Calls& calls, Oid tenant) {
  if (std::ranges::count(std::span(calls.tenants).first(calls.count), tenant) > 0) return;
  if (tenant == InvalidOid || calls.count == calls.tenants.size()) {
    calls.everyone = true;
  } else {
    calls.tenants[calls.count++] = tenant;
  }
}

bool start_worker(Oid database, BackgroundWorkerHandle** started) {
  BackgroundWorker worker = process_of("metagraph worker", "metagraph_worker_main");
  worker.bgw_main_arg = ObjectIdGetDatum(database);
  worker.bgw_notify_pid = started != nullptr ? MyProcPid : 0;
  return RegisterDynamicBackgroundWorker(&worker, started);
}

void on_exit(int /*code*/, Datum /*argument*/) {
  if (own_post != nullptr) locked([] { return *std::exchange(own_post, nullptr) = {}; });
}

}  // namespace

void reserve_board() {
  next_request_hook = std::exchange(shmem_request_hook, [] {
    if (next_request_hook != nullptr) next_request_hook();
    RequestAddinShmemSpace(sizeof(Board));
  });
  next_startup_hook = std::exchange(shmem_startup_hook, [] {
    if (next_startup_hook != nullptr) next_startup_hook();
    board = nullptr;  // After a crash, the postmaster makes shared memory anew.
    attach_board();
  });
}

void attach_board() {
  if (board != nullptr) return;
  LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
  bool exists = false;
  auto* found = static_cast<Board*>(ShmemInitStruct("metagraph", sizeof(Board), &exists));
  if (!exists) {
    std::construct_at(found);
    SpinLockInit(&found->mutex);
  }
  LWLockRelease(AddinShmemInitLock);
  board = found;
}

std::atomic<std::uint32_t>& gate_breaches(Oid tenant) {
  return board->breaches[tenant % board->breaches.size()];
}

void wake_worker(Oid tenant, Oid database, BackgroundWorkerHandle** started) {
  if (board == nullptr) return;
  const TimestampTz now = GetCurrentTimestamp();
  Post* opened = nullptr;
  Latch* latch = locked([&]() -> Latch* {
    Post* post = post_of(database);
    if (post == nullptr) post = post_of(InvalidOid);
    if (post == nullptr) return nullptr;
    // A worker that could not be forked never reports.
    if (post->pid == 0 && now - post->opened_at > std::int64_t{kStartTimeoutMs} * 1000) {
      *post = {.database = database, .opened_at = now};
      opened = post;
    }
    add_call(post->calls, tenant);
    return post->latch;
  });
  if (latch != nullptr) SetLatch(latch);
  if (opened != nullptr && !start_worker(database, started)) {
    locked([&] { return opened->pid == 0 ? *opened = {} : *opened; });
  }
}

bool take_post(Oid database) {
  before_shmem_exit(on_exit, 0);
  return locked([&] {
    Post* post = post_of(database);
    if (post == nullptr || post->pid != 0) return false;
    post->pid = MyProcPid;
    post->latch = MyLatch;
    own_post = post;
    return true;
  });
}

Calls take_calls() {
  return locked([] { return std::exchange(own_post->calls, {}); });
}

bool leave_post() {
  return locked([] {
    if (own_post->calls.empty()) *std::exchange(own_post, nullptr) = {};
    return own_post == nullptr;
  });
}

int worker_pid() {
  if (board == nullptr) return 0;
  return locked([] {
    const Post* post = post_of(MyDatabaseId);
    return post == nullptr ? 0 : post->pid;
  });
}

}  // namespace metagraph::pg
