// Takes the place of an optional package that only Grafana's editors use.
module.exports = {};
