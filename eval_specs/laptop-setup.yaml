skill_path: ../demo/laptop-setup

trigger:
  positive:
    - I just got my new laptop. Set it up for development
    - We have a new hire on Monday who needs the team's toolchain
    - My machine was wiped and I need my development environment back
    - Install Homebrew, Git and Node on this new MacBook
    - Docker is missing after onboarding, can you finish the setup?
    - first day here, how do I get a working dev environment on my laptop
    - IT replaced my machine. Reinstall the developer tools
    - Walk me through laptop setup for a backend developer
    - Get Python and Docker working on a fresh laptop
    - Which required tools is my new machine still missing?
  negative:
    - Which has the better keyboard, a ThinkPad or a MacBook?
    - Provision three web servers with Terraform
    - Fix the null pointer bug in the checkout page
    - Write a welcome message for the company newsletter
    - My Wi-Fi keeps dropping at home
    - How do I squash my last three commits?
    - Explain how list comprehensions differ from generators
    - Order a second monitor for my desk
    - Configure the office printer
    - Reset my email password

pass:
  - prompt: I have a new Mac and I am joining the billing project. How will we know that the setup worked?
    assert:
      - {desc: checks Git, pattern: 'git --version'}
      - {desc: checks Docker, pattern: 'docker info'}
      - {desc: ends with the project's tests, pattern: '(?i)tests'}
  - prompt: "After the install, my terminal says node: command not found. What now?"
    assert:
      - {desc: tries a new terminal first, pattern: '(?i)new (terminal|shell)'}
      - {desc: checks again, pattern: 'node (--version|-v)'}
