# YARN-10802, first part: 200 users want a 400 GB queue. At a minimum-user-limit-percent of 1, each may hold
# 4 GB and one container more, so only 80 are served. Try
#   --set yarn.scheduler.capacity.root.a.minimum-user-limit-percent=0.5
# which serves 134. On many nodes a few more masters would start while the last ones are yet to ask.
format: 1
until: 10m
nodes:
  - { count: 1, memory: 400g, vcores: 400 }
set:
  # In step with the node, so that as many users join at each heartbeat.
  queuecast.am.heartbeat-interval-ms: 1000
  yarn.scheduler.capacity.root.queues: a
  yarn.scheduler.capacity.root.a.capacity: 100
  yarn.scheduler.capacity.root.a.minimum-user-limit-percent: 1
  yarn.scheduler.capacity.root.a.maximum-am-resource-percent: 1
workload:
  - user: user
    users: 200
    queue: a
    stages: [{ tasks: 10, memory: 1g, duration: 1h }]
expect:
  - users.user-80.memoryMb == 5g
  - users.user-81.memoryMb == 0
