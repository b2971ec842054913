name: notify
title: Notify
description: Sends a desktop notification, and calls a webhook if one is set, when the agent finishes or needs you.
options:
  channels:
    type: array
    enum: [desktop, webhook]
    default: [desktop, webhook]
    description: Where to notify. The webhook is called only when its variable is set.
  urlVariable:
    type: string
    default: HOOKC_NOTIFY_URL
    description: The name of the environment variable that holds the webhook's URL.
  details:
    type: boolean
    default: false
    description: Add the start of the agent's last message or of its request, which can quote code. Secrets are redacted.
rules:
  - id: finished
    event: stop
    # The session wakes when its subagents end, and stops again.
    unless: { match: { waitingFor: subagent } }
    script: notify.ts
    background: true

  - id: failed
    description: An API error ended the turn.
    event: claude:StopFailure
    script: notify.ts
    background: true

  - id: needs-user
    description: The host is showing a question or a permission dialog.
    event: [claude:Notification, copilot:notification]
    when: { match: { raw.notification_type: "^(permission_prompt|elicitation_dialog)$" } }
    script: notify.ts
    background: true

  - id: needs-permission
    description: Codex has no notification event, but fires this one only when it is about to ask.
    event: permission-request
    hosts: [codex]
    script: notify.ts
    background: true

  - id: reachable
    description: Tells the user once when no channel can work.
    event: session-start
    script: reachable.ts

tests:
  - { event: stop, options: { channels: [] }, expect: pass, rule: finished }
  - { event: "claude:StopFailure", options: { channels: [] }, expect: pass, rule: failed }
  - {
      event: "claude:Notification",
      payload: { notification_type: permission_prompt },
      options: { channels: [] },
      expect: pass,
      rule: needs-user,
    }
  - {
      event: "copilot:notification",
      payload: { notification_type: permission_prompt },
      options: { channels: [] },
      expect: pass,
      rule: needs-user,
    }
  - {
      event: permission-request,
      shell: npm publish,
      hosts: [codex],
      options: { channels: [] },
      expect: pass,
      rule: needs-permission,
    }
  - { event: session-start, options: { channels: [webhook] }, expect: tell, rule: reachable, text: HOOKC_NOTIFY_URL }
