name: Budget Run
license: cc0
rights_owner: The Cairn project
