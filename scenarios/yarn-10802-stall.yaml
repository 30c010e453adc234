# YARN-10802, second part: two large users stall on a mostly idle cluster, because small users keep coming
# and going and each counts as a full share. Try
#   --set yarn.scheduler.capacity.root.a.minimum-user-limit-percent=50    (the small users wait instead)
#   --set queuecast.user-limit.share-unused=true                          (nobody does)
format: 1
until: 3m
nodes:
  - { count: 20, memory: 50g, vcores: 50, racks: 1 }
set:
  # In step with the small users, so that one of them asks in every second.
  queuecast.am.heartbeat-interval-ms: 1000
  yarn.scheduler.capacity.root.queues: a,idle
  yarn.scheduler.capacity.root.a.capacity: 20
  yarn.scheduler.capacity.root.idle.capacity: 80
  yarn.scheduler.capacity.root.a.minimum-user-limit-percent: 1
  yarn.scheduler.capacity.root.a.user-limit-factor: 5
  yarn.scheduler.capacity.rack-locality-additional-delay: 20
  yarn.scheduler.capacity.maximum-am-resource-percent: 1
workload:
  - user: large
    users: 2
    queue: a
    stages: [{ tasks: 450, memory: 1g, duration: 1h }]
  - user: small
    users: 2
    queue: a
    at: 7950ms
    every: 1s
    # The tasks wait for the heartbeat of the node with their data, so some small user is always active.
    stages: [{ tasks: 2, memory: 1g, duration: 1s, locality: { hosts: [node-9] } }]
expect:
  - users.large-1.memoryMb < 110g
  - users.large-2.memoryMb < 110g
  - users.large-1.waitedMs.user-limit > 2m 40s
  - users.small-1.starvedMs.max < 2s
