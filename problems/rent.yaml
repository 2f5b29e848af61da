# What to rent for a pipeline that must end in two hours. The prices are made up.
#   metasched solve problems/rent.yaml
#   metasched solve problems/rent.yaml --fleet fixed
hardware:
  rent:
    - {name: small, speed: 1, cores: 2, ram: 4 GiB, price: 0.09, boot: 60 s, bandwidth: 1 Gb/s}
    - {name: memory, speed: 1, cores: 4, ram: 32 GiB, price: 0.26, boot: 60 s, bandwidth: 2 Gb/s}
    - {name: large, speed: 1.3, cores: 16, ram: 32 GiB, price: 0.8, boot: 60 s, bandwidth: 10 Gb/s}
    - {name: gpu, speed: 1, cores: 4, ram: 16 GiB, resources: {gpu: 1}, price: 0.95, boot: 90 s, bandwidth: 5 Gb/s, max: 2}
  billing: {interval: 1 s, minimum: 60 s}
workload:
  tasks:
    - {name: fetch, runtime: 4 min}
    - {name: index, runtime: 15 min, cores: 2, ram: 24 GiB}
    - {name: align, count: 12, runtime: 40 min, cores: 4, ram: 6 GiB}
    - {name: call, count: 4, runtime: 18 min, cores: 2, ram: 8 GiB, resources: {gpu: 1}}
    - {name: report, runtime: 5 min, after: [call]}
  edges:
    - {from: fetch, to: index, size: 3 GB}
    - {from: index, to: align, size: 1 GB}
    - {from: align, to: call, size: 200 MB}
constraints: {deadline: 2 h}
